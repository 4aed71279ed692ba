#pragma once

#include <cstddef>
#include <optional>

namespace benchgate {

/// The columns of the terminal behind a file descriptor, if it is one that can redraw a line.
std::optional<std::size_t> terminal_width(int descriptor);

/// True on a terminal, unless NO_COLOR is set.
bool wants_colour(int descriptor);

}  // namespace benchgate
