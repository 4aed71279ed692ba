#pragma once

#include <span>
#include <string>
#include <vector>

#include "model/result.hpp"

// How an nvbench program is steered.

namespace benchgate::nvbench_flags {

/// Where to write results, and one device unless the command names its own.
std::vector<std::string> for_measuring(const std::string& command, const std::string& out_file);

/// False if the command chooses benchmarks itself, since more -b flags would add to its choice.
bool can_narrow(const std::string& command);

/// Flags that together select these states. Each list fits a command line, and needs a process of its own.
std::vector<std::vector<std::string>> selecting(std::span<const Result* const> states);

}  // namespace benchgate::nvbench_flags
