#pragma once

#include <functional>
#include <optional>
#include <set>

#include "core/model/job.hpp"

namespace benchgate {

/// Another try at some of a job's suites, with one previous commit.
struct BaseAttempt {
  std::string commit;
  bool shares_definitions = true;
  std::string suite;
  /// Empty for the whole suite.
  std::vector<std::string> benchmarks;
};

struct AttemptResult {
  /// Without a verdict.
  Report report;
  /// The suites whose previous side was given the current side's definition files.
  std::set<std::string> redefined;
};

/// What the search needs from the repository and the machine.
struct BaseSearch {
  /// The first parent of a commit, if it has one that defines the suite.
  std::function<std::optional<std::string>(const std::string& commit, const std::string& suite)> parent_of;
  std::function<AttemptResult(const BaseAttempt&)> measure;
};

/// For each suite or benchmark that failed on the previous side alone: tries that side once more, and then
/// its nearest ancestors, and puts the first comparison that works into the report.
void replace_broken_base(AttemptResult& first, const BaseSearch& search);

}  // namespace benchgate
