#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/model/report.hpp"
#include "reporting/store/database.hpp"

namespace benchgate::store {

/// A stored report, without its rows.
struct Run {
  Id id = 0;
  std::optional<Id> job;
  /// Zero unless the run was for a pull request.
  std::int64_t pull_request = 0;
  std::string branch;
  std::string testbed;
  Sides<std::string> commit;
  ReportVerdict verdict = ReportVerdict::error;
  std::int64_t created_at = 0;
  std::int64_t benchmarks = 0;
  std::int64_t regressed = 0;
  std::int64_t improved = 0;
  /// False once pruning has left only its commit's summary.
  bool has_report = true;
  /// Of the current commit; empty if it is not known.
  std::string subject;
  /// The benchmarks that failed, and the commands that did.
  std::int64_t failed = 0;
  std::int64_t problems = 0;
  /// Its job was limited to some suites or benchmarks.
  bool is_narrowed = false;
};

struct RunFilter {
  std::optional<Id> id;
  std::optional<Id> before;
  std::optional<std::int64_t> pull_request;
  std::optional<std::string> branch;
  std::optional<std::string> commit;
  std::size_t most = 1;
};

Id add_run(Database& database, Id repository, std::optional<Id> job, const Report& report,
           std::int64_t pull_request = 0);

/// For a report that is uploaded, as `json`. The same one again gives the same run.
Id add_uploaded_run(Database& database, Id repository, const Report& report, const std::string& json,
                    std::int64_t pull_request);

/// For a commit that may never be on the default branch, where subjects are kept anyway.
void set_run_subject(Database& database, Id run, const std::string& subject);

/// The default branch's runs on a testbed whose previous commit is at least so deep. Beyond the next hundred
/// commits, only those in which something improved. Oldest first.
std::vector<Id> later_runs(const Database& database, Id repository, const std::string& testbed,
                           std::int64_t depth);

/// Newest first.
std::vector<Run> list_runs(const Database& database, Id repository, const RunFilter& filter);

/// Nothing if it is unknown, or was pruned whole.
std::optional<Report> load_report(const Database& database, Id repository, Id run);

/// The same, as it is stored.
std::optional<std::string> load_report_json(const Database& database, Id repository, Id run);

/// Takes the samples and diffs out of reports from before `time`. One that a commit's summary in the history
/// comes from goes altogether. Returns how many there were.
std::size_t prune_runs(Database& database, std::int64_t time);

}  // namespace benchgate::store
