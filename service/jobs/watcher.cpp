#include "jobs/watcher.hpp"

#include <algorithm>
#include <ctime>

#include "jobs/queue.hpp"
#include "store/repositories.hpp"

namespace benchgate {
namespace {

/// A branch that had been still for longer than this when the server started waits for its next commit.
constexpr std::chrono::seconds recent = std::chrono::days(14);

}  // namespace

Watcher::Watcher(const Settings& settings)
    : database_(settings.database, store::Database::Open::existing),
      repository_(store::ensure_repository(database_, settings.repositories.front().name).id),
      source_(settings.repositories.front().clone_url) {}

store::Job Watcher::job_for(const std::string& branch) const {
  return {.repository_id = repository_, .kind = store::JobKind::branch, .branch = branch};
}

void Watcher::notice_branch(const Branch& branch, const Branch& trunk) {
  store::Job job = job_for(branch.name);
  job.head = branch.commit;
  job.base = trunk.name;
  if (source_.merge_base(trunk.commit, branch.commit) == branch.commit) {
    return withdraw_change(database_, job, "the branch has nothing that " + trunk.name + " lacks");
  }
  const auto latest = store::latest_job_like(database_, job);
  if (!latest || latest->head != job.head || (seen_ && latest->state == store::JobState::cancelled))
    submit_change(database_, job);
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
  for (const Branch& branch : branches) {
    const bool moved = seen_ && (!seen_->contains(branch.name) || seen_->at(branch.name) != branch.commit);
    if (branch.name == trunk->name) {
      if (moved || !seen_) submit_scan(database_, repository_, branch.name, branch.commit, "");
    } else if (moved || (!seen_ && std::time(nullptr) - branch.committed_at < recent.count())) {
      notice_branch(branch, *trunk);
    }
  }
  for (const store::Job& job : store::active_jobs(database_, repository_)) {
    if (job.kind == store::JobKind::branch && !now.contains(job.branch))
      withdraw_change(database_, job, "the branch was deleted");
  }
  seen_ = now;
}

}  // namespace benchgate
