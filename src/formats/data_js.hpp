#pragma once

#include <map>
#include <string>

#include "model/history.hpp"

namespace benchgate {

/// Reads github-action-benchmark's history: one History for each of its named sets, in the file's order.
/// A commit that was measured again keeps its first place and takes its last values.
/// Throws InputError, with a message that starts with `source`.
std::map<std::string, History> read_data_js(std::string bytes, const std::string& source);

}  // namespace benchgate
