#include <algorithm>

#include "core/util/text.hpp"
#include "reporting/render/table.hpp"

namespace benchgate {
namespace {

constexpr std::size_t cell_gap = 2;

/// A row as its name, and below that the other cells, each after its title.
std::string titled_cells(const Table& table, const TableRow& row, const TerminalStyle& style) {
  std::string text;
  std::vector<std::string> pieces;
  std::string prose;
  for (std::size_t i = 0; i < row.cells.size(); ++i) {
    const Column& column = table.columns[i];
    if (row.cells[i].empty()) continue;
    const std::string piece = column.title.empty() ? row.cells[i] : column.title + ": " + row.cells[i];
    if (column.kind == Column::Kind::name) {
      text += row.cells[i] + '\n';
    } else if (cell_gap + columns_of(piece) > style.width) {
      prose += '\n' + style.wrap(piece, cell_gap);
    } else {
      pieces.push_back(piece);
    }
  }
  std::string cells = style.fill(pieces, cell_gap, cell_gap);
  // Without a name, only an outdented line shows where the row starts.
  if (text.empty()) cells.erase(0, cell_gap);
  return text + cells + prose;
}

/// A row in columns. A last column of no width holds a note, which moves below if it does not fit.
std::string aligned_cells(const Table& table, const TableRow& row, const std::vector<std::size_t>& widths,
                          bool name_above, const TerminalStyle& style) {
  std::string above;
  std::string cells(name_above ? cell_gap : 0, ' ');
  std::string below;
  for (std::size_t i = 0; i < widths.size(); ++i) {
    const std::string& cell = row.cells[i];
    const std::string padding(widths[i] - std::min(widths[i], columns_of(cell)), ' ');
    if (name_above && table.columns[i].kind == Column::Kind::name) {
      above += cell + '\n';
    } else if (widths[i] == 0 && !cell.empty() && style.width && columns_of(cells + cell) > *style.width) {
      below = '\n' + style.wrap(cell, 2 * cell_gap);
    } else {
      cells += table.columns[i].kind == Column::Kind::number ? padding + cell : cell + padding;
      cells.append(cell_gap, ' ');
    }
  }
  cells.erase(cells.find_last_not_of(' ') + 1);
  return above + cells + below;
}

}  // namespace

std::string terminal_table(const Table& table, const TerminalStyle& style) {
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
  if (!widths.empty() && table.columns.back().kind == Column::Kind::prose) widths.back() = 0;

  std::size_t needed = 0;
  std::size_t for_name = 0;
  for (std::size_t i = 0; i < widths.size(); ++i) {
    if (widths[i] > 0) needed += widths[i] + (i > 0 ? cell_gap : 0);
    if (table.columns[i].kind == Column::Kind::name) for_name = widths[i];
  }
  const bool name_above = style.width && needed > *style.width;
  const bool has_columns = !name_above || needed - for_name <= *style.width;

  std::string text;
  for (const TableRow& line : std::span(lines).subspan(has_columns ? 0 : 1)) {
    text += style.paint(line.tone, has_columns ? aligned_cells(table, line, widths, name_above, style)
                                               : titled_cells(table, line, style)) +
            '\n';
  }
  return text;
}

}  // namespace benchgate
