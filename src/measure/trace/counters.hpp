#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/model/explanation.hpp"
#include "core/system/files.hpp"
#include "measure/trace/trace.hpp"

// Hardware counters, from Nsight Compute. It is always told to leave the clocks alone.

namespace benchgate::trace {

/// A script that prints where ncu is, or fails.
inline constexpr const char* find_ncu_script =
    R"(command -v ncu || command -v "${CUDA_HOME:-${CUDA_PATH:-/usr/local/cuda}}/bin/ncu")";

/// One launch of a kernel in a process.
struct LaunchChoice {
  std::string symbol;
  /// How many launches of the same symbol come before it.
  std::size_t skip = 0;
};

/// The first launch that is like the blamed kernel's timed ones. The set-up or an autotuner may have launched
/// it before in other ways.
std::optional<LaunchChoice> choose_launch(const Trace& trace, const Activity& kernel, Side side);

/// Runs `script`, and writes that launch's counters to `file`. If the program `marks_its_start`, launches
/// count from its call of cuProfilerStart.
std::string counting_script(const std::string& ncu, const LaunchChoice& launch, bool marks_its_start,
                            const fs::path& file, const std::string& script);

/// The few that changed most between two such files. Empty if ncu could not read them.
std::vector<HardwareCounter> changed_counters(const Sides<std::string>& files);

/// What a person can run to see them all.
std::string profile_command(const std::string& kernel, std::size_t skip, const std::string& command);

}  // namespace benchgate::trace
