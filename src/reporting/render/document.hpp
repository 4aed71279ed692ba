#pragma once

#include <string>

#include "reporting/render/prose.hpp"
#include "reporting/render/render.hpp"
#include "reporting/render/table.hpp"

namespace benchgate {

/// Builds a short report in Markdown or for a terminal, whichever the options ask for. It takes plain text,
/// and puts a blank line between the parts.
class Document {
 public:
  explicit Document(const RenderOptions& options);

  /// A terminal's style, which for Markdown neither paints nor wraps.
  const TerminalStyle& style() const { return style_; }
  Prose prose() const { return is_markdown_ ? Prose::markdown : Prose::plain; }
  const std::string& text() const { return text_; }

  void add_heading(std::string_view title);
  void add_paragraph(std::string_view text);
  /// A paragraph that was worded for `prose()`.
  void add_worded(const std::string& paragraph);
  /// About the command line, so Markdown, which is read elsewhere, leaves it out.
  void add_hint(std::string_view text);
  /// A table without rows is left out.
  void add_table(const Table& table);
  /// Whole, printable lines that must be shown as they are. Only a terminal needs the indent.
  void add_code(const std::string& lines, std::string_view language = "", std::size_t indent = 0);
  /// Whole lines that are in the document's format already.
  void add_rendered(const std::string& lines);

 private:
  bool is_markdown_;
  TerminalStyle style_;
  std::string text_;
};

}  // namespace benchgate
