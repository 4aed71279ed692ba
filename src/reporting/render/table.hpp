#pragma once

#include <string>
#include <vector>

#include "reporting/render/terminal_text.hpp"

namespace benchgate {

struct Column {
  /// `prose` is text that may be long, and may be broken between words.
  enum class Kind { text, prose, number, name };

  std::string title;
  Kind kind = Kind::text;
};

struct TableRow {
  /// Plain text; each renderer makes it safe.
  std::vector<std::string> cells;
  Tone tone = Tone::plain;
};

struct Table {
  std::vector<Column> columns;
  std::vector<TableRow> rows;

  void drop_empty_columns();
};

/// Nothing is cut. As the terminal narrows, notes move below their rows, then names above them, and then the
/// columns give way to cells that follow their titles.
std::string terminal_table(const Table& table, const TerminalStyle& style);

/// Stops before it passes `most_bytes`, and says how many rows it left out.
std::string markdown_table(const Table& table, std::size_t most_bytes = std::string::npos);

}  // namespace benchgate
