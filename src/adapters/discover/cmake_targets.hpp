#pragma once

#include <string>
#include <vector>

#include "adapters/discover/discover.hpp"

namespace benchgate {

struct BenchmarkTarget {
  std::string name;
  Tool tool = Tool::googlecpp;
  fs::path program;
  /// What the program needs to run its benchmarks, or nothing.
  std::string argument;
};

/// Configures `source` in the empty folder `build`, and asks CMake's file API which of the project's own
/// programs have benchmarks. Throws InputError if configuring fails.
std::vector<BenchmarkTarget> benchmark_targets(const Survey& survey, const fs::path& source,
                                               const fs::path& build,
                                               const std::vector<std::string>& options);

}  // namespace benchgate
