#include "forge_sync/culprits.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "forge_sync/notices.hpp"
#include "jobs/acceptance.hpp"
#include "jobs/regressions.hpp"
#include "reporting/store/commits.hpp"
#include "reporting/store/outbox_tasks.hpp"
#include "reporting/store/regressions.hpp"
#include "reporting/store/runs.hpp"

namespace benchgate {
namespace {

/// Those that brought any commit of the range, by a merge, a squash or a rebase.
std::vector<PullRequest> pull_requests_behind(const store::Database& database, GitHub& github,
                                              const store::Repository& repository,
                                              const Sides<std::string>& range) {
  const auto start = store::find_commit(database, repository.id, range.previous);
  const auto end = store::find_commit(database, repository.id, range.current);
  if (!start || !end) return {};
  std::vector<PullRequest> found;
  std::optional<std::pair<std::int64_t, MergedPullRequest>> next;
  bool has_end = false;
  for (const auto& [pull_request, last_commit] : github.merged_pull_requests(repository.name)) {
    if (!store::is_on_mainline(database, repository.id, last_commit)) continue;
    const std::int64_t depth = store::find_commit(database, repository.id, last_commit)->depth;
    has_end = has_end || depth == end->depth;
    if (depth > start->depth && depth <= end->depth) found.push_back(pull_request);
    if (depth > end->depth && (!next || depth < next->first)) next = {depth, {pull_request, last_commit}};
  }
  if (has_end || !next) return found;
  // The forge names only the last commit of a rebase. The others keep their subjects.
  const auto& [pull_request, last_commit] = next->second;
  const auto subjects = github.commit_subjects(repository.name, pull_request.number);
  if (next->first - end->depth >= std::ssize(subjects)) return found;
  const auto is_its_own = [&](const Commit& commit) {
    return commit.parents.size() == 1 && std::ranges::count(subjects, commit.subject) > 0;
  };
  if (std::ranges::all_of(store::commits_between(database, repository.id, {end->id, last_commit}),
                          is_its_own))
    found.push_back(pull_request);
  return found;
}

void carry_acceptance(store::Database& database, Regression& regression, const PullRequest& merged) {
  const auto grant = grant_on(database, regression.repository, merged, regression.testbed);
  // One that has a reason and is open was reopened by somebody.
  if (!grant || regression.state != RegressionState::open || !regression.reason.empty()) return;
  std::vector<bool> is_covered;
  is_covered.reserve(regression.rows.size());
  for (const RegressedRow& one : regression.rows) is_covered.push_back(grant->reported->covers(one.row));
  if (std::ranges::count(is_covered, true) == 0) return;
  Regression part = regression.split_off(is_covered);
  part.state = RegressionState::accepted;
  part.accepted_by = grant->by;
  part.reason = grant->reason;
  if (regression.rows.empty()) part.id = regression.id;
  save_and_announce(database, part);
  if (regression.rows.empty()) regression = std::move(part);
}

/// Its state may have changed their verdict.
void refresh_checks(store::Database& database, const Regression& regression) {
  for (const std::string& commit : {regression.range.current, regression.first_range.current}) {
    const auto jobs = store::jobs_for_head(database, regression.repository, commit);
    const auto own = std::ranges::find_if(jobs, [](const store::Job& job) {
      return job.kind == store::JobKind::commit && !job.is_background();
    });
    if (own != jobs.end() && own->run)
      store::add_task(database, regression.repository, store::OutboxTaskKind::publish, own->batch);
  }
}

}  // namespace

void publish_regression(store::Database& database, const Settings& settings, GitHub& github,
                        const store::Repository& repository, store::Id id) {
  const auto stored = store::find_regression(database, repository.id, id);
  if (!stored) return;
  Regression regression = *stored;
  if (!regression.reason.empty()) refresh_checks(database, regression);
  const bool is_own = store::list_runs(database, repository.id, {.id = regression.run}).at(0).job.has_value();
  const bool is_worth_asking = !regression.culprit.empty() || store::has_acceptances(database, repository.id);
  if (is_own && is_worth_asking && regression.state == RegressionState::open &&
      regression.pull_request == 0) {
    const Sides<std::string> range = regression.range;
    const std::vector<PullRequest> merged = pull_requests_behind(database, github, repository, range);
    database.write([&] {
      // A step of its bisect may have ended meanwhile, and then it is published again.
      regression = store::find_regression(database, repository.id, id).value();
      if (merged.empty() || regression.range.previous != range.previous ||
          regression.range.current != range.current)
        return;
      if (!regression.culprit.empty()) regression.pull_request = merged.front().number;
      for (const PullRequest& pull_request : merged) carry_acceptance(database, regression, pull_request);
      store::save_regression(database, regression);
    });
  }
  if (regression.pull_request == 0) return;
  const PlannedComment comment = culprit_notice(database, settings, repository, regression.pull_request);
  github.put_comment(
      {repository.name, regression.pull_request},
      comment_marker(database, fmt::format("regressions of {}#{}", repository.id, regression.pull_request)),
      comment.text, comment.action == PublicationPlan::Comment::post);
}

}  // namespace benchgate
