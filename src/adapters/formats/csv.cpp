#include "adapters/formats/csv.hpp"

#include <algorithm>
#include <array>

#include <fmt/core.h>

#include "core/util/text.hpp"

namespace benchgate {
namespace {

/// Continues the last cell. Returns whether a quote is still open at the end of the line.
bool add_cells(std::string_view line, char separator, bool quoted, std::vector<std::string>& cells) {
  for (std::size_t i = 0; i < line.size(); ++i) {
    if (line[i] == '"' && quoted && line.substr(i).starts_with("\"\"")) {
      cells.back() += line[++i];
    } else if (line[i] == '"' && (quoted || trim(cells.back()).empty())) {
      quoted = !quoted;
    } else if (line[i] == separator && !quoted) {
      cells.emplace_back();
    } else {
      cells.back() += line[i];
    }
  }
  return quoted;
}

void trim_cells(std::vector<std::string>& cells) {
  for (std::string& cell : cells) cell = std::string(trim(replace_all(cell, "\u00A0", " ")));
}

}  // namespace

const std::string& CsvRecord::cell(std::size_t column) const {
  static const std::string absent;
  return column < cells.size() ? cells[column] : absent;
}

std::vector<CsvRecord> csv_records(const Lines& lines, std::size_t first, char separator) {
  std::vector<CsvRecord> records;
  for (std::size_t i = first; i < lines.size(); ++i) {
    CsvRecord record{i, {""}};
    for (bool quoted = false; (quoted = add_cells(lines[i], separator, quoted, record.cells));) {
      if (++i == lines.size())
        refuse_line(lines, record.line, "a quote never closes; is the file cut short?");
      record.cells.back() += '\n';
    }
    trim_cells(record.cells);
    if (!std::ranges::all_of(record.cells, &std::string::empty)) records.push_back(std::move(record));
  }
  return records;
}

std::vector<std::string> csv_cells(std::string_view line, char separator) {
  std::vector<std::string> cells{""};
  add_cells(line, separator, false, cells);
  trim_cells(cells);
  return cells;
}

bool means_no_value(const std::string& cell) {
  constexpr auto words = std::to_array<std::string_view>(
      {"", "-", "nan", "-nan", "inf", "infinity", "null", "na", "n/a", "#n/a"});
  return std::ranges::find(words, lower_case(cell)) != words.end();
}

std::string point_text(double value) {
  return fmt::format("{}", value);
}

}  // namespace benchgate
