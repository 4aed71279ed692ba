#include "reporting/render/document.hpp"

#include "reporting/render/markdown_text.hpp"

namespace benchgate {

Document::Document(const RenderOptions& options)
    : is_markdown_(options.format == Format::markdown),
      style_(is_markdown_ ? TerminalStyle{} : options.style) {}

void Document::add_heading(std::string_view title) {
  add_rendered((is_markdown_ ? "### " + inert_text(title) : style_.paint(Tone::strong, style_.wrap(title))) +
               '\n');
}

void Document::add_paragraph(std::string_view text) {
  add_worded(shown_text(text, prose()));
}

void Document::add_worded(const std::string& paragraph) {
  add_rendered((is_markdown_ ? paragraph : style_.wrap(paragraph)) + '\n');
}

void Document::add_hint(std::string_view text) {
  if (!is_markdown_) add_paragraph(text);
}

void Document::add_table(const Table& table) {
  if (!table.rows.empty()) add_rendered(is_markdown_ ? markdown_table(table) : terminal_table(table, style_));
}

void Document::add_code(const std::string& lines, std::string_view language, std::size_t indent) {
  if (lines.empty()) return;
  if (is_markdown_) return add_rendered(code_block(lines, language));
  std::string indented;
  for (const char c : lines) {
    if (indented.empty() || indented.back() == '\n') indented.append(indent, ' ');
    indented += c;
  }
  add_rendered(indented);
}

void Document::add_rendered(const std::string& lines) {
  if (!text_.empty()) text_ += '\n';
  text_ += lines;
}

}  // namespace benchgate
