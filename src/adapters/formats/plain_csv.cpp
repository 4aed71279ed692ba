#include <algorithm>
#include <cmath>

#include <fmt/core.h>

#include "adapters/formats/csv.hpp"
#include "adapters/formats/csv_layout.hpp"
#include "adapters/formats/identity.hpp"
#include "adapters/formats/readers.hpp"
#include "core/util/text.hpp"

namespace benchgate {
namespace {

class PlainTable {
 public:
  PlainTable(const Lines& lines, CsvLayout layout, const ReadOptions& options)
      : lines_(lines),
        layout_(std::move(layout)),
        stated_(stated_direction(options)),
        numbers_(layout_.separator) {}

  Results read() {
    const auto records = csv_records(lines_, layout_.first_row, layout_.separator);
    for (const CsvRecord& record : records)
      numbers_.observe(split_quantity(record.cell(layout_.value)).first);
    // After the value, a column of fractions is a measurement, whatever its title.
    std::erase_if(layout_.parameters, [&](std::size_t column) {
      return column > layout_.value && std::ranges::any_of(records, [&](const CsvRecord& record) {
               const auto number = numbers_.read(record.cell(column));
               return number && *number != std::floor(*number);
             });
    });
    Results results;
    results.reserve(records.size());
    std::vector<Axes> parameters;
    // A program that ran several times has printed its header each time.
    std::vector<std::size_t> run_ends;
    for (const CsvRecord& record : records) {
      if (record.cells.size() == 1) continue;
      if (is_header(record)) {
        run_ends.push_back(results.size());
        continue;
      }
      results.push_back(read_row(record, results.empty() || results.front().metric.unit().empty()));
      Axes& own = parameters.emplace_back();
      for (const std::size_t column : layout_.parameters)
        own.emplace_back(layout_.titles[column], parameter_text(record.cell(column)));
    }
    add_parameters(results, parameters,
                   static_cast<std::size_t>(std::ranges::count_if(
                       layout_.parameters, [&](std::size_t column) { return column < layout_.value; })));
    run_ends.push_back(results.size());
    for (std::size_t first = 0; const std::size_t end : run_ends) {
      if (!layout_.has_repetitions)
        refuse_namesakes(
            std::span(results).subspan(first, end - first),
            "add a column for what differs between them, or number repetitions in a column titled run");
      first = end;
    }
    return results;
  }

 private:
  bool is_header(const CsvRecord& record) const {
    return !layout_.titles.empty() && !numbers_.read(record.cell(layout_.value)) &&
           (record.cells == layout_.titles ||
            lower_case(record.cell(layout_.value)) == lower_case(layout_.titles[layout_.value]));
  }

  /// However a spreadsheet has written a number.
  std::string parameter_text(const std::string& cell) const {
    const auto number = numbers_.read(cell);
    return number ? point_text(*number) : cell;
  }

  Result read_row(const CsvRecord& record, bool may_lack_unit) const {
    const auto refuse = [&](std::string_view cause) { refuse_line(lines_, record.line, cause); };
    const std::string& cell = record.cell(layout_.value);
    auto [digits, unit] = split_quantity(cell);
    if (unit.empty())
      unit = record.cell(layout_.unit).empty() ? layout_.heading.unit : record.cell(layout_.unit);
    const auto value = numbers_.read(digits);
    if (!value && numbers_.is_ambiguous(digits))
      refuse("is the mark in this value for decimals or thousands? Write it without thousands marks");
    if (!value && !means_no_value(cell)) refuse("its value is not a number");
    if (parse_number(unit))
      refuse("its unit is a number; title the columns, and quote a value with a decimal comma");
    if (record.cell(layout_.name).empty()) refuse("it has no name");
    if (unit.empty() && !may_lack_unit) refuse("unlike the first row, it has no unit");

    if (value && !stated_ && layout_.heading.is_contradictory && unit == layout_.heading.unit)
      refuse(fmt::format("its column's title and unit disagree on which way is better; mend the title, or {}",
                         direction_remedy));
    const auto better = stated_ ? stated_ : direction_of(unit) ? direction_of(unit) : layout_.heading.better;
    if (value && !better)
      refuse(fmt::format("nothing shows which way is better; give a unit such as ms or GB/s, or {}",
                         direction_remedy));
    Result result = measured(record.cell(layout_.name), value, unit);
    result.metric.better = better.value_or(result.metric.better);
    for (const std::size_t column : layout_.counters) {
      if (const auto figure = numbers_.read(record.cell(column)))
        result.counters[layout_.titles[column]] = *figure;
    }
    return result;
  }

  const Lines& lines_;
  CsvLayout layout_;
  std::optional<Better> stated_;
  LocalNumbers numbers_;
};

}  // namespace

Results read_titled_csv(const Lines& lines, const ReadOptions& options) {
  const auto layout = find_titled_layout(lines);
  return layout ? PlainTable(lines, *layout, options).read() : Results{};
}

Results read_untitled_csv(const Lines& lines, const ReadOptions& options) {
  const auto layout = find_untitled_layout(lines, options.tool == Tool::csv);
  return layout ? PlainTable(lines, *layout, options).read() : Results{};
}

ResultFormat csv_format() {
  return {.borrows = {Tool::triton}};
}

}  // namespace benchgate
