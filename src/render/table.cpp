#include "render/table.hpp"

#include <algorithm>
#include <array>
#include <numeric>

#include <fmt/format.h>

#include "model/text.hpp"
#include "render/markdown_text.hpp"

namespace benchgate {
namespace {

std::size_t columns_of(const std::string& text) {
  return static_cast<std::size_t>(std::ranges::count_if(
      text, [](char byte) { return (static_cast<unsigned char>(byte) & 0xC0U) != 0x80U; }));
}

std::string marker_for(Tone tone) {
  return tone == Tone::bad ? "🔴 " : tone == Tone::good ? "🟢 " : tone == Tone::caution ? "🟡 " : "";
}

}  // namespace

std::string TerminalStyle::paint(Tone tone, const std::string& text) const {
  constexpr std::array codes{"", "31", "32", "33", "2", "1"};
  if (!colour || tone == Tone::plain) return text;
  return fmt::format("\x1b[{}m{}\x1b[0m", codes[static_cast<std::size_t>(tone)], text);
}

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

std::string terminal_table(const Table& table, const TerminalStyle& style) {
  constexpr std::size_t gap = 2;
  constexpr std::size_t widest_padding = 120;
  std::vector<TableRow> lines{{{}, Tone::quiet}};
  for (const Column& column : table.columns) lines.front().cells.push_back(column.title);
  lines.insert(lines.end(), table.rows.begin(), table.rows.end());

  std::vector<std::size_t> widths(table.columns.size());
  for (TableRow& line : lines) {
    for (std::size_t i = 0; i < widths.size(); ++i) {
      line.cells[i] = printable(line.cells[i]);
      widths[i] = std::max(widths[i], std::min(columns_of(line.cells[i]), widest_padding));
    }
  }
  // Text in the last column may wrap without upsetting the others.
  if (!widths.empty() && table.columns.back().kind == Column::Kind::text) widths.back() = 0;
  const bool stacked =
      style.width && std::accumulate(widths.begin(), widths.end(), gap * widths.size()) > *style.width + gap;

  std::string text;
  for (const TableRow& line : lines) {
    std::string above;
    std::string cells(stacked ? gap : 0, ' ');
    for (std::size_t i = 0; i < widths.size(); ++i) {
      const std::string& cell = line.cells[i];
      const std::string padding(widths[i] - std::min(widths[i], columns_of(cell)), ' ');
      if (stacked && table.columns[i].kind == Column::Kind::name) {
        above += cell + '\n';
      } else {
        cells += table.columns[i].kind == Column::Kind::number ? padding + cell : cell + padding;
        cells.append(gap, ' ');
      }
    }
    cells.erase(cells.find_last_not_of(' ') + 1);
    text += style.paint(line.tone, above + cells) + '\n';
  }
  return text;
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
