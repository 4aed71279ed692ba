#pragma once

#include <optional>
#include <string>
#include <vector>

namespace benchgate {

enum class Tone { plain, bad, good, caution, quiet, strong };

struct TerminalStyle {
  bool colour = false;
  std::optional<std::size_t> width;

  std::string paint(Tone tone, const std::string& text) const;
};

struct Column {
  enum class Kind { text, number, name };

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

/// Where the terminal is too narrow, each name gets a line of its own, so that nothing is cut.
std::string terminal_table(const Table& table, const TerminalStyle& style);

/// Stops before it passes `most_bytes`, and says how many rows it left out.
std::string markdown_table(const Table& table, std::size_t most_bytes = std::string::npos);

}  // namespace benchgate
