#include "core/system/terminal.hpp"

#include <sys/ioctl.h>
#include <unistd.h>

#include "core/system/files.hpp"

namespace benchgate {

std::optional<std::size_t> terminal_width(int descriptor) {
  if (::isatty(descriptor) == 0 || environment_variable("TERM") == "dumb") return std::nullopt;
  winsize size{};
  return ::ioctl(descriptor, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col : 80;
}

bool wants_colour(int descriptor) {
  return terminal_width(descriptor) && !environment_variable("NO_COLOR");
}

}  // namespace benchgate
