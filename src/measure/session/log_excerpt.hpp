#pragma once

#include <string>
#include <string_view>

namespace benchgate {

/// The part of a failed command's output that a report shows: its last lines, and before them the compiler's
/// first error if they miss it. Later errors are often only consequences of the first.
std::string log_excerpt(std::string_view log);

}  // namespace benchgate
