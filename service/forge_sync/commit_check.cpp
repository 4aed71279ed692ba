#include "forge_sync/commit_check.hpp"

#include <algorithm>
#include <set>

#include "forge_sync/notices.hpp"
#include "reporting/store/pull_requests.hpp"

namespace benchgate {
namespace {

/// Only the first kind that a commit has counts. Anybody can open a pull request for a commit that has its
/// check already, so one that is held must not disturb that.
enum class Claim { open_change, default_branch, held_change, past };

Claim claim_of(const store::Database& database, const store::Job& job) {
  if (job.kind != store::JobKind::pull_request) {
    if (job.state == store::JobState::cancelled) return Claim::past;
    return job.kind == store::JobKind::commit ? Claim::default_branch : Claim::open_change;
  }
  const PullRequest now = store::find_pull_request(database, job.repository_id, job.pull_request).value();
  if (now.state == PullRequestState::closed || now.head != job.head) return Claim::past;
  return job.is_held() ? Claim::held_change : Claim::open_change;
}

}  // namespace

CommitCheck check_for_commit(const store::Database& database, const Settings& settings, store::Id repository,
                             const std::string& head) {
  std::vector<std::pair<Claim, store::Job>> claims;
  std::set<std::tuple<store::JobKind, std::int64_t, std::string>> subjects;
  for (const store::Job& job : store::jobs_for_head(database, repository, head)) {
    if (!job.is_narrowed() && subjects.emplace(job.kind, job.pull_request, job.branch).second)
      claims.emplace_back(claim_of(database, job), job);
  }
  const Claim strongest = std::ranges::min(claims, {}, [](const auto& claim) { return claim.first; }).first;
  std::vector<Check> checks;
  for (const auto& [claim, job] : claims) {
    if (claim == strongest)
      checks.push_back(check_for(database, settings, store::find_batch(database, job.batch)));
  }
  return {std::ranges::max(checks, {}, &Check::state), claims.front().second.batch};
}

}  // namespace benchgate
