#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "core/model/result.hpp"

// Regular expressions that POSIX, ECMAScript, Go and Rust all read in the same way.

namespace benchgate {

std::string escape_regex(std::string_view text);

/// Patterns that together match exactly these names. Each is short enough for std::regex, and needs a process
/// of its own.
std::vector<std::string> patterns_for(std::vector<std::string_view> names);

/// The names under which the harness itself knows these benchmarks.
std::vector<std::string_view> own_names(const std::vector<const Result*>& benchmarks);

}  // namespace benchgate
