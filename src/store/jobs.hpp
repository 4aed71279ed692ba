#pragma once

#include <array>
#include <chrono>
#include <optional>
#include <string>
#include <vector>

#include "model/enum_names.hpp"
#include "store/database.hpp"

namespace benchgate::store {

/// A `branch` is a pull request in a repository that has no forge. A `scan` looks for new commits on the
/// default branch, and queues a `commit` job for each.
enum class JobKind { pull_request, branch, commit, scan };
constexpr auto names_of(JobKind /*tag*/) {
  return std::to_array<std::string_view>({"pull_request", "branch", "commit", "scan"});
}

/// A job that made a report is `done`, whatever its verdict.
enum class JobState { queued, running, done, cancelled, failed };
constexpr auto names_of(JobState /*tag*/) {
  return std::to_array<std::string_view>({"queued", "running", "done", "cancelled", "failed"});
}

struct Job {
  Id id = 0;
  Id repository_id = 0;
  std::string repository;
  JobKind kind = JobKind::commit;
  JobState state = JobState::queued;
  std::int64_t pull_request = 0;
  /// Empty for a pull request, which goes by its number.
  std::string branch;
  std::string head;
  /// The target branch; for a scan, the commit that the push started from.
  std::string base;
  /// When the forge says that the pull request changed, in a form that sorts.
  std::string event_time;
  /// Why it was cancelled or failed.
  std::string detail;
  std::int64_t created_at = 0;
  std::optional<Id> run;
  int publish_attempts = 0;

  bool is_active() const { return state == JobState::queued || state == JobState::running; }
};

/// False if the delivery was seen before.
bool record_delivery(Database& database, const std::string& guid);

Id add_job(Database& database, const Job& job);

std::optional<Job> find_job(const Database& database, Id id);

/// The newest job for the same pull request or branch as `like`.
std::optional<Job> latest_job_like(const Database& database, const Job& like);

/// Whether the same commit has a job of the same kind and subject that is newer than `job`, which may be
/// unsaved.
bool has_newer_job_for_head(const Database& database, const Job& job);

/// Newest first, starting below `before`.
std::vector<Job> list_jobs(const Database& database, Id repository, std::optional<Id> before,
                           std::size_t most);

std::vector<Job> active_jobs(const Database& database, Id repository);

/// Marks the most urgent queued job running: scans, then pull requests in order of arrival, then each
/// default branch from its tip backwards.
std::optional<Job> claim_job(Database& database);

/// Ends a job that is queued or running. False if it had already ended.
bool end_job(Database& database, Id id, JobState state, const std::string& detail = "");

/// For when nothing can be running.
void requeue_running_jobs(Database& database);

/// The oldest job whose state the forge has yet to hear, and that is not waiting to be retried.
std::optional<Job> next_unpublished_job(const Database& database);
void mark_published(Database& database, const Job& job);
void postpone_publishing(Database& database, const Job& job, std::chrono::seconds delay);

}  // namespace benchgate::store
