#pragma once

#include <optional>
#include <set>
#include <string>
#include <vector>

#include "core/model/sides.hpp"

namespace benchgate {

/// Why a GPU ran below the clocks that it was set to.
enum class Throttle { power_limit, thermal, hardware_slowdown, power_brake };
constexpr auto names_of(Throttle /*tag*/) {
  return std::to_array<std::string_view>({"power_limit", "thermal", "hardware_slowdown", "power_brake"});
}

/// The GPU while one side ran. A figure that the driver does not offer is 0.
struct GpuState {
  /// In MHz, in the median of the samples.
  unsigned sm_clock = 0;
  unsigned memory_clock = 0;
  /// The highest, in °C.
  unsigned temperature = 0;
  std::set<Throttle> throttles;
};

/// The conditions of one round, whether or not its results were used.
struct GpuRound {
  std::string suite;
  bool kept = true;
  bool competing_work = false;
  /// Those on the GPU just before or after the round, by the ids that the driver gives them.
  std::vector<unsigned> other_processes;
  /// In percent: how busy the GPU still was before or after the round, when it had had time to settle.
  unsigned rest_utilization = 0;
  /// Empty for a side that did not run.
  Sides<std::optional<GpuState>> state;
};

}  // namespace benchgate
