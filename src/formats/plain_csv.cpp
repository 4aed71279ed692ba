#include <algorithm>
#include <array>

#include <re2/re2.h>

#include "formats/csv.hpp"
#include "formats/readers.hpp"
#include "model/text.hpp"

namespace benchgate {
namespace {

struct CsvLayout {
  char separator = ',';
  std::size_t first_row = 0;
  std::size_t name = 0;
  std::size_t value = 1;
  std::size_t unit = 2;
  /// From a heading such as "time (ms)".
  std::string usual_unit;
};

/// "12.5 ms" as its number and its unit.
std::pair<std::string, std::string> split_quantity(const std::string& cell) {
  static const RE2 quantity(R"((.*\d) ?([\pL%][^\d]*))");
  std::pair<std::string, std::string> parts;
  return RE2::FullMatch(cell, quantity, &parts.first, &parts.second) ? parts : std::pair(cell, std::string());
}

std::optional<CsvLayout> layout_from_header(const std::vector<std::string>& cells, CsvLayout layout) {
  static const RE2 name_title("(?i)name|benchmark|benchmark.name|test|kernel");
  static const RE2 value_title(
      R"((?i)(?:value|time|result|score|duration|mean|median)(?: *[(\[](.+)[)\]]|_(\w+))?)");
  static const RE2 unit_title("(?i)units?");
  layout.name = layout.value = layout.unit = std::string::npos;
  for (std::size_t i = cells.size(); i-- > 0;) {
    std::string bracketed;
    std::string suffixed;
    if (RE2::FullMatch(cells[i], name_title)) layout.name = i;
    if (RE2::FullMatch(cells[i], unit_title)) layout.unit = i;
    if (RE2::FullMatch(cells[i], value_title, &bracketed, &suffixed)) {
      layout.value = i;
      layout.usual_unit = bracketed + suffixed;
    }
  }
  return layout.name != std::string::npos && layout.value != std::string::npos ? std::optional(layout)
                                                                               : std::nullopt;
}

/// A header anywhere, or else the first line that is a name and a number.
std::optional<CsvLayout> find_layout(const Lines& lines) {
  std::optional<CsvLayout> headless;
  for (std::size_t i = 0; i < lines.size(); ++i) {
    for (const char separator : {'\t', ';', ','}) {
      if (lines[i].find(separator) == std::string_view::npos) continue;
      const auto cells = csv_cells(lines[i], separator);
      if (auto layout = layout_from_header(cells, {separator, i + 1})) return layout;
      if (headless || cells.size() < 2 || cells.size() > 3 || cells[0].empty()) continue;
      const std::string number = split_quantity(cells[1]).first;
      const CsvNumbers numbers(separator);
      if (numbers.read(number) || numbers.is_ambiguous(number)) headless = {separator, i};
    }
  }
  return headless;
}

}  // namespace

Results read_plain_csv(const Lines& lines, const ReadOptions& options) {
  const auto layout = find_layout(lines);
  if (!layout) return {};
  const auto records = csv_records(lines, layout->first_row, layout->separator);
  CsvNumbers numbers(layout->separator);
  for (const CsvRecord& record : records) numbers.observe(split_quantity(record.cell(layout->value)).first);

  Results results;
  for (const CsvRecord& record : records) {
    if (record.cells.size() == 1 || layout_from_header(record.cells, {})) continue;
    const std::string& cell = record.cell(layout->value);
    auto [digits, unit] = split_quantity(cell);
    if (unit.empty())
      unit = record.cell(layout->unit).empty() ? layout->usual_unit : record.cell(layout->unit);
    const auto value = numbers.read(digits);
    if (numbers.is_ambiguous(digits))
      refuse_line(lines, record.line,
                  "is the mark in this value for decimals or thousands? Write it without thousands marks");
    if (!value && !means_no_value(cell)) refuse_line(lines, record.line, "its value is not a number");
    if (parse_number(unit))
      refuse_line(lines, record.line, "its unit is a number; a value with a decimal comma needs quotes");
    if (record.cell(layout->name).empty()) refuse_line(lines, record.line, "it has no name");
    if (unit.empty() && !results.empty() && !results.front().unit.empty())
      refuse_line(lines, record.line, "unlike the first row, it has no unit");
    results.push_back(measured(record.cell(layout->name), value, unit));
    results.back().better = stated_direction(options).value_or(results.back().better);
  }
  return results;
}

}  // namespace benchgate
