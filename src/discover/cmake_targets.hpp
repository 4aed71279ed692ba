#pragma once

#include <string>
#include <vector>

#include "model/project.hpp"
#include "system/files.hpp"

namespace benchgate {

struct BenchmarkTarget {
  std::string name;
  Tool tool = Tool::googlecpp;
  fs::path program;
};

/// Configures `source` in the empty folder `build`, and asks CMake's file API which of the project's own
/// programs link a benchmark library. Throws InputError if configuring fails.
std::vector<BenchmarkTarget> benchmark_targets(const fs::path& source, const fs::path& build,
                                               const std::vector<std::string>& options);

}  // namespace benchgate
