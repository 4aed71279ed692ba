#include "jobs/acceptance.hpp"

#include <algorithm>

#include "jobs/job_facts.hpp"
#include "reporting/store/commits.hpp"
#include "reporting/store/regressions.hpp"
#include "reporting/store/runs.hpp"
#include "verdict/judge/regression_rules.hpp"

namespace benchgate {
namespace {

bool covers_failures(const std::vector<Row>& accepted, const Report& report) {
  const RowIndex index(accepted);
  const auto is_covered = [&](const Row& row) {
    const Row* known = index.find(row);
    return !row.fails_report() || (known != nullptr && is_about_as_large(row, *known));
  };
  return reports_slowdown(report) &&
         std::ranges::all_of(report.problems,
                             [](const Problem& problem) { return problem.step == Step::benchmark; }) &&
         std::ranges::all_of(report.rows, is_covered);
}

std::optional<store::Decision> acceptance_in_records(const store::Database& database, const store::Job& job,
                                                     const Report& report) {
  const auto depth_of = [&](const std::string& commit) {
    return store::find_commit(database, job.repository_id, commit).value_or(Commit{}).depth;
  };
  std::vector<Row> rows;
  std::optional<store::Decision> decision;
  for (const Regression& regression :
       store::list_regressions(database, job.repository_id,
                               {.state = RegressionState::accepted,
                                .testbed = job.testbed,
                                .after_depth = depth_of(report.revision.previous.commit)})) {
    // A wider record may be of another commit's slowdown.
    if (depth_of(regression.range.previous) < depth_of(report.revision.previous.commit) ||
        depth_of(regression.range.current) > depth_of(job.head))
      continue;
    for (const RegressedRow& one : regression.rows) rows.push_back(one.row);
    decision = {store::DecisionKind::acceptance, regression.accepted_by, regression.reason,
                regression.updated_at};
  }
  return covers_failures(rows, report) ? decision : std::nullopt;
}

}  // namespace

std::vector<Row> regressions_of(const store::Database& database, store::Id repository,
                                const PullRequest& pull_request, const std::string& testbed) {
  const store::Job like{
      .repository_id = repository, .kind = store::JobKind::pull_request, .pull_request = pull_request.number};
  std::vector<Row> rows;
  // A narrowed run may be of a suite that otherwise runs only on a schedule.
  for (const bool narrowed : {true, false}) {
    for (const store::Job& job : store::latest_batch(database, like, {narrowed, pull_request.head, true})) {
      const auto report = job.run && job.testbed == testbed
                              ? store::load_report(database, repository, *job.run)
                              : std::nullopt;
      if (report) std::ranges::copy_if(report->rows, std::back_inserter(rows), &Row::fails_report);
    }
  }
  return rows;
}

std::optional<store::Decision> carried_acceptance(const store::Database& database, const store::Job& job,
                                                  const Report& report) {
  if (job.kind == store::JobKind::commit) return acceptance_in_records(database, job, report);
  auto decision = job.kind == store::JobKind::merge_group ? acceptance_of(database, job) : std::nullopt;
  if (!decision) return std::nullopt;
  const PullRequest accepted =
      store::find_pull_request(database, job.repository_id, job.pull_request).value();
  return covers_failures(regressions_of(database, job.repository_id, accepted, job.testbed), report)
             ? decision
             : std::nullopt;
}

}  // namespace benchgate
