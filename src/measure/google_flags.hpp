#pragma once

#include <set>
#include <string>
#include <vector>

// How a Google Benchmark program is steered.

namespace benchgate::google_flags {

/// The flags that make one process a good sample, except for those that the command sets itself.
/// `out_file` is empty when the command says where its results go.
std::vector<std::string> for_measuring(const std::string& command, const std::string& out_file);

/// Filters that together select exactly these names. Each is short enough for std::regex, and needs a
/// process of its own.
std::vector<std::string> filters_for(const std::set<std::string>& names);

}  // namespace benchgate::google_flags
