#include "jobs/mainline.hpp"

#include <algorithm>
#include <ranges>

#include <spdlog/spdlog.h>

#include "core/util/error.hpp"
#include "core/util/text.hpp"
#include "jobs/force_pushes.hpp"
#include "jobs/mirror.hpp"
#include "jobs/queue.hpp"
#include "measure/plan/plan.hpp"
#include "reporting/store/commits.hpp"
#include "reporting/store/rules.hpp"

namespace benchgate {
namespace {

constexpr std::size_t longest_backlog = 1000;
constexpr int most_scan_failures = 6;

/// How many of the line's commits, from its tip, are not already behind `known`.
std::size_t count_new(const Git& git, const std::vector<Commit>& line, const std::string& known) {
  if (known.empty() || !git.resolve(known)) return 1;
  const std::size_t count =
      std::stoul(git.run({"rev-list", "--first-parent", "--count", line.front().id, '^' + known}));
  return std::clamp<std::size_t>(count, 1, line.size());
}

/// Nothing for a benchgate.toml with a mistake in it, which the commit's own job reports.
std::optional<Rules> rules_at(const Git& git, const std::string& commit) {
  try {
    return project_at(git, commit).value_or(Project{}).policy.rules;
  } catch (const InputError&) {
    return std::nullopt;
  }
}

void carry_out(const store::Job& scan, store::Database& database, const RepositorySettings& repository,
               const Mirror& mirror) {
  mirror.fetch_branches();
  Queue queue(database, repository);
  // Imported results may belong anywhere in the branch's past.
  const std::size_t length =
      store::has_unplaced_commits(database, scan.repository_id) ? INT32_MAX : longest_backlog + 1;
  const auto line = mirror.git().first_parent_line(mirror.tip_of(scan.branch), length);
  const store::Batch latest =
      store::latest_batch(database, queue.job_for(store::JobKind::commit, scan.branch, ""));
  const std::size_t fresh = std::min(
      longest_backlog, count_new(mirror.git(), line,
                                 latest.empty() ? scan.as<store::ScanFields>().before : latest.front().head));
  const auto rules = rules_at(mirror.git(), line.front().id);
  database.write([&] {
    if (rules) store::set_rules(database, scan.repository_id, *rules);
    // A commit that a force push brings back may have lost its job, or a record may have lost its fix.
    std::vector<store::Job> jobs;
    for (const Commit& commit : std::span(line).first(fresh) | std::views::reverse) {
      store::Job job = queue.job_for(store::JobKind::commit, scan.branch, commit.id);
      if (store::latest_batch(database, job, {.head = job.head}).empty() ||
          !store::is_on_mainline(database, scan.repository_id, commit.id))
        jobs.push_back(std::move(job));
    }
    store::set_mainline(database, scan.repository_id, scan.branch, line);
    follow_force_pushes(database, scan.repository_id, line.front().id);
    for (const store::Job& job : store::active_jobs(database, scan.repository_id, store::JobKind::commit)) {
      if (!store::is_on_mainline(database, scan.repository_id, job.head))
        store::end_job(database, job.id, store::JobState::cancelled, "a force push removed this commit");
    }
    for (const store::Job& job : jobs) queue.submit(job);
    store::end_job(database, scan.id, store::JobState::done);
  });
}

}  // namespace

bool scan_mainline(store::Database& database, const Settings& settings, GitHub* github) {
  const auto scan = store::claim_scan(database);
  if (!scan) return false;
  try {
    const RepositorySettings* repository = settings.find_repository(scan->repository);
    if (repository == nullptr) throw std::runtime_error("the server no longer lists this repository");
    carry_out(*scan, database, *repository, Mirror(settings, *repository, github));
  } catch (const std::runtime_error& error) {
    spdlog::error("job {}: cannot read {} of {}: {}", scan->id, printable(scan->branch), scan->repository,
                  error.what());
    // After that, the next poll asks again.
    if (scan->failures < most_scan_failures) {
      store::requeue_job(database, scan->id, settings.back_off(scan->failures), error.what());
    } else {
      store::end_job(database, scan->id, store::JobState::failed, error.what());
    }
  }
  return true;
}

}  // namespace benchgate
