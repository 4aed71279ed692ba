#pragma once

#include <vector>

#include "measure/machine_code/binaries.hpp"
#include "measure/machine_code/piece_cache.hpp"
#include "measure/session/session.hpp"

namespace benchgate {

struct SuiteBinaries {
  std::string suite;
  Sides<machine_code::BinarySearch> searches;
};

/// Compares the GPU code that each suite runs. Suites with the same binaries share an entry. The tools run
/// as the project's own commands do, in `folders`, and never beside a measurement. With `on_tick`, it is the
/// side job of a survey, which holds the machine's lock already.
std::vector<CodeDiff> compare_machine_code(Session& session, const Sides<fs::path>& folders,
                                           machine_code::Scope scope,
                                           const std::vector<SuiteBinaries>& suites,
                                           const machine_code::CacheSettings& cache,
                                           const std::function<void()>& on_tick = {});

}  // namespace benchgate
