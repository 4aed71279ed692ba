#include "jobs/schedule.hpp"

#include <algorithm>
#include <ctime>

#include "core/util/error.hpp"
#include "core/util/glob.hpp"
#include "jobs/queue.hpp"
#include "measure/plan/plan.hpp"
#include "reporting/store/commits.hpp"
#include "reporting/store/runs.hpp"
#include "reporting/store/server_state.hpp"

namespace benchgate {
namespace {

bool is_due(const store::Job& latest, const std::string& tip, Seconds every) {
  const Seconds age(std::time(nullptr) - latest.created_at);
  // A negative age is from a clock that was ahead.
  return !latest.is_active() && latest.head != tip && (age >= every || age < Seconds(0));
}

/// Before its first run, that is where the server began to follow the branch. Empty for the parent.
std::string last_commit_measured(store::Database& database, const store::Job& next,
                                 const std::vector<store::Job>& earlier) {
  const auto can_serve = [&](const std::string& commit) {
    return commit != next.head && store::is_on_mainline(database, next.repository_id, commit);
  };
  for (const store::Job& job : earlier) {
    const bool measured =
        job.run &&
        store::list_runs(database, job.repository_id, {.id = job.run}).at(0).verdict != ReportVerdict::error;
    if (measured && can_serve(job.head)) return job.head;
  }
  std::string first = store::poll_cursor(database, next.repository_id).first_tip;
  if (can_serve(first)) return first;
  // Every run so far has failed, so the first one's commits are still to be covered.
  if (earlier.empty()) return "";
  const store::Job& oldest = earlier.back();
  const std::string& since = oldest.as<store::ScheduledFields>().since;
  return can_serve(since) ? since : can_serve(oldest.head) ? oldest.head : "";
}

}  // namespace

const std::vector<Suite>& Schedule::suites_at(const std::string& repository, const std::string& tip) {
  auto& [known_tip, suites] = suites_[repository];
  if (known_tip == tip) return suites;
  suites.clear();
  const Git mirror(settings_.mirror_folder(repository));
  // An upload, or a restored database, may know of a tip before the scan has fetched it.
  if (!fs::exists(mirror.folder() / "objects") || !mirror.resolve(tip)) return suites;
  try {
    suites = project_at(mirror, tip).value_or(Project{}).suites;
  } catch (const InputError&) {
    // The commit's own job reports that.
    suites.clear();
  }
  std::erase_if(suites, [](const Suite& suite) { return suite.when != When::schedule; });
  known_tip = tip;
  return suites;
}

void Schedule::queue_due_runs(store::Database& database) {
  for (const RepositorySettings& listed : settings_.repositories) {
    const Queue queue(database, listed);
    const store::Repository& repository = queue.repository();
    if (repository.tip.empty()) continue;
    for (const Suite& suite : suites_at(listed.name, repository.tip)) {
      for (const std::string& testbed : listed.testbeds) {
        store::Job job = queue.job_for(store::JobKind::scheduled, repository.default_branch, repository.tip);
        job.testbed = testbed;
        job.suites = {escape_glob(suite.name)};
        const auto earlier = store::scheduled_jobs_like(database, job);
        if (!earlier.empty() && !is_due(earlier.front(), job.head, suite.every)) continue;
        job.fields = store::ScheduledFields{last_commit_measured(database, job, earlier)};
        store::add_batch(database, job, {&testbed, 1});
      }
    }
  }
}

}  // namespace benchgate
