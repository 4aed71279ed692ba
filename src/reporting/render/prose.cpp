#include "reporting/render/prose.hpp"

#include "core/util/text.hpp"
#include "reporting/render/markdown_text.hpp"

namespace benchgate {

std::string shown_name(std::string_view name, Prose prose) {
  return prose == Prose::markdown ? code_span(name) : printable(name);
}

std::string shown_text(std::string_view text, Prose prose) {
  return prose == Prose::markdown ? inert_text(text) : printable(text);
}

std::string shown_text_with_names(std::string_view text, Prose prose) {
  const std::string line = printable(text);
  if (prose == Prose::plain) return replace_all(line, "`", "");
  std::string shown;
  bool is_name = false;
  for (const std::string& part : split(line, '`')) {
    const std::string piece = is_name ? code_span(part) : inert_text(part);
    // Two code spans that touch would be read as one.
    const bool needs_space =
        !shown.empty() && !piece.empty() && (is_name || !(piece.starts_with('.') || piece.starts_with(',')));
    shown += (needs_space ? " " : "") + piece;
    is_name = !is_name;
  }
  return shown;
}

}  // namespace benchgate
