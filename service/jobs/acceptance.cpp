#include "jobs/acceptance.hpp"

#include <algorithm>

#include "reporting/store/commits.hpp"
#include "reporting/store/regressions.hpp"
#include "reporting/store/runs.hpp"

namespace benchgate {
namespace {

/// A merge group has the acceptance of its pull request's head.
std::optional<PullRequest> pull_request_of(const store::Database& database, const store::Job& job) {
  if (job.kind == store::JobKind::merge_group)
    return store::find_pull_request(database, job.repository_id, job.pull_request);
  return job.kind == store::JobKind::pull_request ? std::optional(PullRequest{job.pull_request, job.head})
                                                  : std::nullopt;
}

std::optional<Grant> grant_in_records(const store::Database& database, const store::Job& job,
                                      const Report& report) {
  const auto depth_of = [&](const std::string& commit) {
    return store::find_commit(database, job.repository_id, commit).value_or(Commit{}).depth;
  };
  const std::int64_t start = depth_of(std::ranges::min(base_commits(report), {}, depth_of));
  std::optional<Grant> grant;
  for (const Regression& regression : store::list_regressions(
           database, job.repository_id,
           {.state = RegressionState::accepted, .testbed = job.testbed, .after_depth = start})) {
    // A wider record may be of another commit's slowdown.
    if (depth_of(regression.range.previous) < start ||
        depth_of(regression.range.current) > depth_of(job.head))
      continue;
    grant = {regression.accepted_by, regression.reason, grant ? grant->reported : Findings{}};
    for (const RegressedRow& one : regression.rows) {
      if (!one.row.newly_fails()) grant->reported->add(one.row);
    }
  }
  return grant;
}

}  // namespace

std::optional<Grant> grant_on(const store::Database& database, store::Id repository,
                              const PullRequest& pull_request, const std::string& testbed) {
  const auto decision = store::find_acceptance(database, repository, pull_request);
  if (!decision) return std::nullopt;
  // Narrowed runs count too, since they may be of a suite that otherwise runs only on a schedule.
  constexpr std::size_t most_runs = 100;
  auto runs =
      store::list_runs(database, repository,
                       {.pull_request = pull_request.number, .commit = decision->head, .most = most_runs});
  std::erase_if(runs, [&](const store::Run& run) { return run.testbed != testbed || !run.job; });
  const auto is_seen = [&](const store::Run& run) { return run.created_at <= decision->created_at; };
  Grant grant{decision->author, decision->reason, Findings{}};
  // One that was given before the commit had a report covers its first.
  const bool was_early = std::ranges::none_of(runs, is_seen);
  for (const store::Run& run : runs) {
    if (was_early ? run.id != runs.back().id : !is_seen(run)) continue;
    if (const auto report = store::load_report(database, repository, run.id)) grant.reported->add(*report);
  }
  return grant;
}

std::optional<Report> accepted_report(const store::Database& database, const store::Job& job) {
  auto report = job.run ? store::load_report(database, job.repository_id, *job.run) : std::nullopt;
  if (!report || !can_be_accepted(*report)) return report;
  const auto pull_request = pull_request_of(database, job);
  const auto grant = pull_request ? grant_on(database, job.repository_id, *pull_request, job.testbed)
                     : job.kind == store::JobKind::commit ? grant_in_records(database, job, *report)
                                                          : std::nullopt;
  if (grant) apply_grant(*report, *grant);
  return report;
}

std::optional<store::Decision> acceptance_of(const store::Database& database, const store::Job& job) {
  const auto pull_request = pull_request_of(database, job);
  auto decision =
      pull_request ? store::find_acceptance(database, job.repository_id, *pull_request) : std::nullopt;
  const auto report = decision ? accepted_report(database, job) : std::nullopt;
  return report && report->acceptance ? decision : std::nullopt;
}

}  // namespace benchgate
