#include "adapters/formats/csv.hpp"

#include <algorithm>
#include <array>

#include <fmt/core.h>
#include <re2/re2.h>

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

/// The number that a cell is, if `decimal` is its decimal mark.
std::optional<double> read_with(std::string cell, char decimal) {
  // Most cells are plain, and the expressions cost far more than parsing does.
  if (cell.find_first_not_of(decimal == '.' ? "0123456789." : "0123456789") == std::string::npos)
    return parse_number(cell);
  static const RE2 with_point(R"([-+]?(?:[1-9]\d{0,2}(?:[, ']\d{3})+|\d*)(?:\.\d*)?(?:[eE][-+]?\d+)?)");
  static const RE2 with_comma(R"([-+]?(?:[1-9]\d{0,2}(?:[. ']\d{3})+|\d*)(?:,\d*)?(?:[eE][-+]?\d+)?)");
  cell = replace_all(replace_all(cell, "\u202F", " "), "\u2212", "-");
  if (!RE2::FullMatch(cell, decimal == '.' ? with_point : with_comma)) return std::nullopt;
  std::erase_if(cell, [&](char c) { return c == ' ' || c == '\'' || c == (decimal == '.' ? ',' : '.'); });
  std::ranges::replace(cell, decimal, '.');
  return parse_number(std::string_view(cell).substr(cell.starts_with('+') ? 1 : 0));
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

void CsvNumbers::observe(const std::string& cell) {
  const bool fits_point = read_with(cell, '.').has_value();
  const bool fits_comma = read_with(cell, ',').has_value();
  saw_decimal_point_ = saw_decimal_point_ || (fits_point && !fits_comma);
  saw_decimal_comma_ = saw_decimal_comma_ || (fits_comma && !fits_point);
}

bool CsvNumbers::is_ambiguous(const std::string& cell) const {
  const auto by_point = read_with(cell, '.');
  const auto by_comma = read_with(cell, ',');
  if (!by_point || !by_comma || by_point == by_comma || saw_decimal_point_ != saw_decimal_comma_)
    return false;
  // With nothing else to go by, the separator's own convention settles only its own decimal mark.
  return saw_decimal_point_ || cell.find(separator_ == ';' ? ',' : '.') == std::string::npos;
}

std::optional<double> CsvNumbers::read(const std::string& cell) const {
  if (is_ambiguous(cell)) return std::nullopt;
  const bool comma_first = saw_decimal_point_ != saw_decimal_comma_ ? saw_decimal_comma_ : separator_ == ';';
  const auto number = read_with(cell, comma_first ? ',' : '.');
  return number ? number : read_with(cell, comma_first ? '.' : ',');
}

}  // namespace benchgate
