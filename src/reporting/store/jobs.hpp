#pragma once

#include <array>
#include <optional>
#include <span>
#include <string>
#include <variant>
#include <vector>

#include "core/util/enum_names.hpp"
#include "core/util/units.hpp"
#include "reporting/store/database.hpp"

// Every change of a job's state also leaves a task to publish it, in the same transaction.

namespace benchgate::store {

/// A `branch` is a pull request in a repository that has no forge. A `scan` looks for new commits on the
/// default branch, and queues a `commit` job for each. service/jobs/job_types.hpp has what the others do.
enum class JobKind { pull_request, branch, merge_group, commit, scan, scheduled, bisect };
constexpr auto names_of(JobKind /*tag*/) {
  return std::to_array<std::string_view>(
      {"pull_request", "branch", "merge_group", "commit", "scan", "scheduled", "bisect"});
}

/// A `draft` or `unapproved` job never runs; a queued one replaces it. A job that made a report is `done`,
/// whatever its verdict.
enum class JobState { draft, unapproved, queued, running, done, cancelled, failed };
constexpr auto names_of(JobState /*tag*/) {
  return std::to_array<std::string_view>(
      {"draft", "unapproved", "queued", "running", "done", "cancelled", "failed"});
}

/// For a pull request, a branch or a merge group.
struct ChangeFields {
  /// The target branch.
  std::string base;
  /// The commit that a merge group was built on, if the forge said.
  std::string built_on;
  /// A merge group that was cancelled for this reason is measured if it comes back.
  bool left_queue = false;
};

struct ScanFields {
  /// Where the branch was before the push, if the forge said.
  std::string before;
};

struct ScheduledFields {
  /// The commit to compare with. Empty for the parent.
  std::string since;
};

struct BisectFields {
  /// The commit to compare with.
  std::string previous;
  /// Empty for a step that belongs to no record.
  std::optional<Id> regression;
};

/// What only some kinds of job have. A `commit` job has none.
using KindFields = std::variant<std::monostate, ChangeFields, ScanFields, ScheduledFields, BisectFields>;

/// Its subject is its repository, kind, pull request and branch.
struct Job {
  Id id = 0;
  Id repository_id = 0;
  std::string repository;
  /// Shared by the jobs that do the same on each testbed.
  Id batch = 0;
  /// Empty for a scan, which measures nothing.
  std::string testbed;
  JobKind kind = JobKind::commit;
  JobState state = JobState::queued;
  std::int64_t pull_request = 0;
  /// Empty for a pull request, which goes by its number.
  std::string branch;
  std::string head;
  KindFields fields;
  bool from_fork = false;
  std::vector<std::string> suites;
  std::vector<std::string> filters;
  /// Why it was cancelled, failed or is put off.
  std::string detail;
  std::int64_t created_at = 0;
  /// How often a worker has taken it up, and how often it had to be put off.
  int starts = 0;
  int failures = 0;
  std::optional<Id> run;
  /// Zero until then.
  std::int64_t started_at = 0;
  std::int64_t ended_at = 0;

  /// Only for the kinds that have them.
  template <typename Fields>
  const Fields& as() const {
    return std::get<Fields>(fields);
  }
  /// The record that it bisects, if any.
  std::optional<Id> regression() const {
    return kind == JobKind::bisect ? as<BisectFields>().regression : std::nullopt;
  }
  bool is_active() const { return state < JobState::done; }
  bool is_held() const { return state < JobState::queued; }
  /// The server queues these by itself, each for one testbed. They set no check.
  bool is_background() const {
    return kind == JobKind::scheduled || kind == JobKind::bisect || is_second_for_tip();
  }
  /// Compares a backlog's tip with its parent, in the suites that its first job compared with an older
  /// commit.
  bool is_second_for_tip() const { return kind == JobKind::commit && is_narrowed(); }
  bool is_narrowed() const { return !suites.empty() || !filters.empty(); }
};

using Batch = std::vector<Job>;

/// Adds the job for each testbed, and returns the id of the first, which is the batch's.
Id add_batch(Database& database, const Job& job, std::span<const std::string> testbeds);

/// A scan belongs to no testbed.
Id add_scan(Database& database, const Job& scan);

std::optional<Job> find_job(const Database& database, Id id);
Batch find_batch(const Database& database, Id batch);

struct BatchFilter {
  bool narrowed = false;
  /// Empty for any.
  std::string head;
  bool with_report = false;
};

/// The newest with the same subject as `like`; empty if there is none.
Batch latest_batch(const Database& database, const Job& like, const BatchFilter& filter = {});

/// Of any subject, newest first.
std::vector<Job> jobs_for_head(const Database& database, Id repository, const std::string& head);

/// Newest first, starting below `before`.
std::vector<Job> list_jobs(const Database& database, Id repository, std::optional<Id> before,
                           std::size_t most, bool only_active);

std::vector<Job> active_jobs(const Database& database, Id repository, JobKind kind);
std::vector<Job> active_jobs_like(const Database& database, const Job& like);

/// Its next step, while a regression is being bisected.
std::optional<Job> active_step(const Database& database, Id regression);

/// Whether its bisect's latest step was cancelled.
bool was_bisect_stopped(const Database& database, Id regression);

/// How many steps of its bisect have been measured.
std::int64_t count_finished_steps(const Database& database, Id regression);

/// The latest few with the testbed and the suite of `like`, newest first.
std::vector<Job> scheduled_jobs_like(const Database& database, const Job& like);

/// The job that was running in this slot when it was cut off. Otherwise the testbed's most urgent one: merge
/// groups, then pull requests in order of arrival, then each default branch from its tip backwards, then
/// scheduled runs, and then bisects.
std::optional<Job> claim_job(Database& database, const std::string& testbed, const std::string& slot);

std::optional<Job> claim_scan(Database& database);

/// A job that has been cut off this often may be what brings the machine down, so it goes last.
inline constexpr int suspicious_starts = 4;

/// Puts a running job back in the queue. With a reason, that counts as a failure.
void requeue_job(Database& database, Id id, Seconds delay = {}, const std::string& reason = "");

/// False if it had already ended.
bool end_job(Database& database, Id id, JobState state, const std::string& detail = "");

/// Cancels a merge group's job, unless it has ended.
void leave_merge_queue(Database& database, Id id);

/// Requeues running jobs whose slot is gone, and cancels and returns those whose testbed is.
std::vector<Job> reconcile_orphaned_jobs(Database& database, std::span<const std::string> testbeds,
                                         std::span<const std::string> slots);

struct JobCount {
  std::string testbed;
  JobState state = JobState::queued;
  std::int64_t jobs = 0;
};

std::vector<JobCount> count_jobs(const Database& database);

}  // namespace benchgate::store
