#include "jobs/watcher.hpp"

#include <algorithm>
#include <ctime>

namespace benchgate {
namespace {

/// A branch that had been still for longer than this when the server started waits for its next commit.
constexpr std::chrono::seconds recent = std::chrono::days(14);

}  // namespace

Watcher::Watcher(const Settings& settings)
    : database_(settings.database, store::Database::Open::existing),
      queue_(database_, settings.repositories.front()),
      source_(settings.repositories.front().clone_url) {}

void Watcher::notice_branch(const Branch& branch, const Branch& trunk) {
  store::Job job = queue_.job_for(store::JobKind::branch, branch.name, branch.commit);
  job.fields = store::ChangeFields{trunk.name};
  if (source_.merge_base(trunk.commit, branch.commit) == branch.commit) {
    queue_.withdraw(job, "the branch has nothing that " + trunk.name + " lacks");
    return;
  }
  const store::Batch latest = store::latest_batch(database_, job);
  if (latest.empty() || latest.front().head != job.head ||
      (seen_ && latest.front().state == store::JobState::cancelled))
    queue_.submit(job);
}

void Watcher::look() {
  const std::vector<Branch> branches = source_.branches();
  std::map<std::string, std::string> now;
  for (const Branch& branch : branches) now[branch.name] = branch.commit;
  if (now.empty() || now == seen_) return;

  const std::string default_branch = source_.default_branch();
  const auto trunk = std::ranges::find(branches, default_branch, &Branch::name);
  if (trunk == branches.end()) {
    throw std::runtime_error("there is no local branch " + default_branch +
                             " to compare the others with; check it out once");
  }
  const auto has_moved = [&](const Branch& branch) {
    return seen_ && (!seen_->contains(branch.name) || seen_->at(branch.name) != branch.commit);
  };
  for (const Branch& branch : branches) {
    const bool is_recent = !seen_ && std::time(nullptr) - branch.committed_at < recent.count();
    if (branch.name != trunk->name && (has_moved(branch) || is_recent)) notice_branch(branch, *trunk);
  }
  if (!seen_ || has_moved(*trunk)) queue_.submit_scan(trunk->name, trunk->commit, "");
  for (const store::Job& job :
       store::active_jobs(database_, queue_.repository().id, store::JobKind::branch)) {
    if (!now.contains(job.branch)) queue_.withdraw(job, "the branch was deleted");
  }
  seen_ = now;
}

}  // namespace benchgate
