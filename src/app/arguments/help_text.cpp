#include <algorithm>

#include <fmt/core.h>

#include "app/arguments/help.hpp"
#include "core/util/text.hpp"
#include "reporting/render/terminal_text.hpp"

namespace benchgate {
namespace {

std::string section_text(const Help::Section& section, const TerminalStyle& style) {
  constexpr std::size_t narrowest_meaning = 32;
  std::size_t column = 0;
  for (const Help::Entry& entry : section.entries) column = std::max(column, entry.term.size() + 4);
  const bool side_by_side = column + narrowest_meaning <= style.width;
  std::string text = '\n' + section.title + ":\n";
  for (const auto& [term, meaning] : section.entries) {
    text += side_by_side
                ? fmt::format("  {:{}}{}\n", term, column - 2, style.wrap(meaning, column).substr(column))
                : fmt::format("  {}\n{}\n", term, style.wrap(meaning, 6));
  }
  return text;
}

}  // namespace

std::string help_text(const Help& help, std::size_t width) {
  const TerminalStyle style{.width = width};
  std::string text =
      fmt::format("{}\n\n{}\n", style.wrap(help.summary), style.wrap("Usage: " + help.name + help.synopsis));
  for (const Help::Section& section : help.sections) text += section_text(section, style);
  text += '\n';
  for (const std::string& line : split(help.footer, '\n'))
    text += (line.starts_with(' ') ? line : style.wrap(line)) + '\n';
  return text;
}

}  // namespace benchgate
