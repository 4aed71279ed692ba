#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "core/model/explanation.hpp"
#include "core/system/files.hpp"

// Hardware counters, from Nsight Compute. It is always told to leave the clocks alone.

namespace benchgate::trace {

/// A script that prints where ncu is, or fails.
inline constexpr const char* find_ncu_script =
    R"(command -v ncu || command -v "${CUDA_HOME:-${CUDA_PATH:-/usr/local/cuda}}/bin/ncu")";

/// Runs `script`, and writes the counters of the kernel's first launch to `file`.
std::string counting_script(const std::string& ncu, const std::string& symbol, const fs::path& file,
                            const std::string& script);

/// The few that changed most between two such files. Empty if ncu could not read them.
std::vector<HardwareCounter> changed_counters(const Sides<std::string>& files);

/// What a person can run to see them all.
std::string profile_command(const std::string& kernel, const std::string& command);

}  // namespace benchgate::trace
