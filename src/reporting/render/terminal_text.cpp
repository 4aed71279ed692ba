#include "reporting/render/terminal_text.hpp"

#include <array>

#include <fmt/core.h>
#include <utf8.h>
#include <utf8proc.h>

#include "core/util/text.hpp"

namespace benchgate {

std::string TerminalStyle::paint(Tone tone, const std::string& text) const {
  constexpr std::array codes{"", "31", "32", "33", "2", "1"};
  if (!colour || tone == Tone::plain) return text;
  return fmt::format("\x1b[{}m{}\x1b[0m", codes[static_cast<std::size_t>(tone)], text);
}

std::string TerminalStyle::wrap(std::string_view text, std::size_t indent) const {
  return width ? fill(split(printable(text), ' '), 1, indent) : std::string(indent, ' ') + printable(text);
}

std::string TerminalStyle::fill(std::span<const std::string> pieces, std::size_t gap,
                                std::size_t indent) const {
  std::string text;
  std::size_t column = 0;
  for (const std::string& piece : pieces) {
    if (width && column > 0 && column + gap + columns_of(piece) > *width) {
      text += '\n';
      column = 0;
    }
    const std::size_t spaces = column == 0 ? indent : gap;
    text.append(spaces, ' ').append(piece);
    column += spaces + columns_of(piece);
  }
  return text;
}

std::size_t columns_of(std::string_view text) {
  const std::u32string characters = utf8::utf8to32(utf8::replace_invalid(text));
  std::size_t columns = 0;
  for (const char32_t code : characters)
    columns += static_cast<std::size_t>(utf8proc_charwidth(static_cast<utf8proc_int32_t>(code)));
  return columns;
}

}  // namespace benchgate
