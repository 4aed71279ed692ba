#pragma once

#include <string>

#include "core/util/text.hpp"

namespace benchgate {

/// Without the characters that XML cannot hold at all, even escaped.
inline std::string xml_text(std::string_view text) {
  return replace_all(replace_all(printable(text), "\uFFFE", "\uFFFD"), "\uFFFF", "\uFFFD");
}

}  // namespace benchgate
