#pragma once

#include <optional>
#include <string>
#include <vector>

#include "model/report.hpp"
#include "store/database.hpp"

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

/// Newest first.
std::vector<Run> list_runs(const Database& database, Id repository, const RunFilter& filter);

std::optional<Report> load_report(const Database& database, Id repository, Id run);

}  // namespace benchgate::store
