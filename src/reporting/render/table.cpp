#include "reporting/render/table.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "core/util/text.hpp"
#include "reporting/render/markdown_text.hpp"

namespace benchgate {
namespace {

std::string marker_for(Tone tone) {
  return tone == Tone::bad ? "🔴 " : tone == Tone::good ? "🟢 " : tone == Tone::caution ? "🟡 " : "";
}

}  // namespace

void Table::drop_empty_columns() {
  for (auto column = std::ssize(columns) - 1; column >= 0; --column) {
    const auto is_empty = [&](const TableRow& row) {
      return row.cells[static_cast<std::size_t>(column)].empty();
    };
    if (!std::ranges::all_of(rows, is_empty)) continue;
    columns.erase(columns.begin() + column);
    for (TableRow& row : rows) row.cells.erase(row.cells.begin() + column);
  }
}

std::string markdown_table(const Table& table, std::size_t most_bytes) {
  constexpr std::size_t room_for_remainder = 64;
  std::string text = "|";
  std::string rule = "|";
  for (const Column& column : table.columns) {
    text += column.title.empty() ? " |" : ' ' + replace_all(column.title, "|", "\\|") + " |";
    rule += column.kind == Column::Kind::number ? "-:|" : "-|";
  }
  text += '\n' + rule + '\n';
  for (std::size_t shown = 0; shown < table.rows.size(); ++shown) {
    const TableRow& row = table.rows[shown];
    std::string line = "|";
    for (std::size_t i = 0; i < row.cells.size(); ++i) {
      const bool is_name = table.columns[i].kind == Column::Kind::name;
      const std::string cell = is_name ? code_span(row.cells[i]) : inert_text(row.cells[i]);
      line += ' ' + (i == 0 ? marker_for(row.tone) : "") + replace_all(cell, "|", "\\|") + " |";
    }
    if (text.size() + line.size() + room_for_remainder > most_bytes) {
      return fmt::format("{}\n{} did not fit here.\n", shown > 0 ? text : "",
                         counted(table.rows.size() - shown, shown > 0 ? "more row" : "row"));
    }
    text += line + '\n';
  }
  return text;
}

}  // namespace benchgate
