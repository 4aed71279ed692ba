#include <algorithm>

#include <fmt/core.h>
#include <re2/re2.h>

#include "adapters/formats/csv.hpp"
#include "adapters/formats/google_rows.hpp"
#include "core/util/text.hpp"

namespace benchgate {
namespace {

/// The rest are counters.
constexpr auto own_columns =
    std::to_array<std::string_view>({"name", "iterations", "real_time", "cpu_time", "time_unit", "label"});

/// The reporter quotes no number, so a locale's commas shift the columns. Thousands points pass for decimal
/// ones, except in a count.
bool has_local_numbers(const std::string& iterations, const std::string& time, const std::string& unit) {
  static const RE2 grouped(R"([1-9]\d{0,2}(?:\.\d{3})+)");
  return parse_number(unit).has_value() ||
         (RE2::FullMatch(iterations, grouped) && RE2::FullMatch(time, grouped));
}

Results read_google_table(const Lines& lines, std::size_t header_line, char separator) {
  const std::vector<std::string> header = csv_cells(lines[header_line], separator);
  const auto column = [&](const char* name) {
    return static_cast<std::size_t>(std::ranges::find(header, name) - header.begin());
  };
  const auto records = csv_records(lines, header_line + 1, separator);
  LocalNumbers numbers(separator);
  for (const CsvRecord& record : records) numbers.observe(record.cell(column("real_time")));

  std::vector<GoogleRow> rows;
  int run = 0;
  for (const CsvRecord& record : records) {
    const auto cell = [&](const char* name) -> const std::string& { return record.cell(column(name)); };
    const std::string& name = cell("name");
    const auto time = numbers.read(cell("real_time"));
    const bool is_log = record.cells.size() < 3 && !lines[record.line].starts_with('"');
    run += record.cells == header ? 1 : 0;
    // A statistic in percent has no unit of time.
    const bool is_percentage =
        cell("time_unit").empty() &&
        (name.ends_with("_cv") ||
         (time && record.cells.size() >= header.size() && !rows.empty() &&
          name.starts_with(rows.back().result.id.name.substr(0, rows.back().result.id.name.rfind('_')) +
                           '_')));
    if (is_log || record.cells == header || name.ends_with("_BigO") || name.ends_with("_RMS") ||
        is_percentage)
      continue;
    if (separator == ',' && has_local_numbers(cell("iterations"), cell("real_time"), cell("time_unit"))) {
      refuse_line(
          lines, record.line,
          fmt::format(
              "a locale's marks make this row's numbers ambiguous; run with --benchmark_format=json, or {}",
              locale_remedy));
    }
    if (lower_case(cell("error_occurred")) == "true") {
      rows.push_back({not_measured(name, Status::failed, cell("error_message"))});
    } else if (cell("real_time").empty() && !cell("error_message").empty()) {
      rows.push_back({not_measured(name, Status::skipped, cell("error_message"))});
    } else if (!time || cell("time_unit").empty()) {
      refuse_line(lines, record.line, "this row is cut short, or its real_time is not one clear number");
    } else {
      rows.push_back({google_time(name, time, numbers.read(cell("cpu_time")), cell("time_unit"))});
      for (std::size_t i = 0; i < header.size(); ++i) {
        const auto counter =
            std::ranges::count(own_columns, header[i]) > 0 ? std::nullopt : numbers.read(record.cell(i));
        if (counter) rows.back().result.counters[header[i]] = *counter;
      }
    }
    rows.back().iterations = numbers.read(cell("iterations")).value_or(0);
    rows.back().run = run;
  }
  return gather_google_rows(std::move(rows));
}

}  // namespace

Results read_google_csv(const Lines& lines, const ReadOptions& /*options*/) {
  for (std::size_t i = 0; i < lines.size(); ++i) {
    if (lines[i].find("real_time") == std::string_view::npos) continue;
    for (const char separator : csv_separators) {
      const auto cells = csv_cells(lines[i], separator);
      const auto has = [&](const char* name) { return std::ranges::find(cells, name) != cells.end(); };
      if (has("name") && has("real_time") && has("time_unit")) return read_google_table(lines, i, separator);
    }
  }
  return {};
}

}  // namespace benchgate
