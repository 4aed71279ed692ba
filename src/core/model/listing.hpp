#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/model/report.hpp"

namespace benchgate {

/// What benchgate would do with one suite.
struct SuiteListing {
  SuiteMethod method;
  /// The command of a whole run, with benchgate's flags.
  std::string command;
  bool can_narrow = false;
  /// Empty if the program cannot name them without measuring.
  std::optional<std::vector<std::string>> benchmarks;
  /// Why the suite could not be built, or why its harness failed to list it.
  std::optional<Problem> problem;
};

}  // namespace benchgate
