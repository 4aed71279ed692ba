#pragma once

#include <string>
#include <string_view>

namespace benchgate::machine_code {

/// The hunks of a unified diff, with three lines of context. It is the shortest one unless the texts differ
/// in more than a thousand lines, so that the time stays in proportion to their length.
std::string unified_diff(std::string_view previous, std::string_view current);

}  // namespace benchgate::machine_code
