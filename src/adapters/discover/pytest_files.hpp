#pragma once

#include "adapters/discover/discover.hpp"

namespace benchgate {

/// The files whose tests get pytest-benchmark's fixture: as a parameter, through other fixtures, or by its
/// name.
std::vector<fs::path> pytest_benchmark_files(const Survey& survey);

}  // namespace benchgate
