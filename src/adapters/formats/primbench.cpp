#include <algorithm>
#include <array>
#include <functional>

#include "adapters/formats/csv.hpp"
#include "adapters/formats/identity.hpp"
#include "adapters/formats/metrics.hpp"
#include "adapters/formats/readers.hpp"
#include "core/util/text.hpp"

namespace benchgate {
namespace {

constexpr std::array primbench_columns{"bytes_per_second", "items_per_second", "noise_percent"};
/// In the order of those columns.
using PrimbenchFigures = std::array<std::optional<double>, primbench_columns.size()>;

/// Named without its algorithm, which the CSV does not have.
Result primbench_result(const std::string& name, const PrimbenchFigures& figures) {
  const auto& [bytes, items, noise] = figures;
  if (bytes == 0 && items == 0)
    return not_measured(name, Status::skipped, "it has no throughput, as in a dry run");
  // A benchmark that declares no reads or writes has only a rate of items.
  const std::string metric = primbench_columns[bytes == 0 ? 1 : 0];
  Result result = measured(name, bytes == 0 ? items : bytes, counter_unit(metric));
  result.id.metric = metric;
  result.metric.better = Better::higher;
  if (items) result.counters["items_per_second"] = *items;
  if (noise) result.deviation = *noise / 100 * result.value;
  return result;
}

std::string without_percent_sign(const std::string& cell) {
  return cell.ends_with('%') ? std::string(trim(cell.substr(0, cell.size() - 1))) : cell;
}

Results read_primbench_rows(const Lines& lines, std::size_t header, char separator) {
  const auto titles = csv_cells(lower_case(lines[header]), separator);
  const auto column = [&](const char* title) {
    return static_cast<std::size_t>(std::ranges::find(titles, title) - titles.begin());
  };
  const auto records = csv_records(lines, header + 1, separator);
  LocalNumbers numbers(separator);
  for (const CsvRecord& record : records) {
    for (const char* title : primbench_columns)
      numbers.observe(without_percent_sign(record.cell(column(title))));
  }
  Results results;
  for (const CsvRecord& record : records) {
    if (record.cells.size() == 1 || lower_case(record.cell(column("bytes_per_second"))) == "bytes_per_second")
      continue;
    if (record.cells.size() < titles.size()) refuse_line(lines, record.line, "this row is cut short");
    if (std::any_of(record.cells.begin() + std::ssize(titles), record.cells.end(),
                    std::not_fn(&std::string::empty))) {
      refuse_line(lines, record.line,
                  "this row has more cells than the header; if a locale's commas part its numbers, " +
                      std::string(locale_remedy));
    }
    if (record.cell(column("name")).empty()) refuse_line(lines, record.line, "it has no name");
    PrimbenchFigures figures;
    for (std::size_t i = 0; i < figures.size(); ++i) {
      const std::string cell = without_percent_sign(record.cell(column(primbench_columns[i])));
      if (numbers.is_ambiguous(cell))
        refuse_line(lines, record.line, "is the mark in " + printable(cell) + " for decimals or thousands?");
      figures[i] = numbers.read(cell);
      if (!figures[i] && !means_no_value(cell))
        refuse_line(lines, record.line, std::string("its ") + primbench_columns[i] + " is not a number");
    }
    results.push_back(primbench_result(record.cell(column("name")), figures));
  }
  // The file does not name the algorithm, so a second table may be another program's.
  number_namesakes(results);
  return results;
}

ResultSet read_primbench_json(JsonView document, const ReadOptions& /*options*/) {
  const JsonView general = document["context"]["general"];
  ResultSet results;
  // Early versions have the name at the top.
  results.testbed.device = (general["gpu"].exists() ? general["gpu"]["name"] : general["gpu_name"]).text();
  for (const JsonView one : benchmark_entries(document["specializations"])) {
    PrimbenchFigures figures;
    std::ranges::transform(primbench_columns, figures.begin(),
                           [&](const char* key) { return one[key].number(); });
    results.benchmarks.push_back(primbench_result(one["name"].text(), figures));
    results.benchmarks.back().scope = general["algorithm"].text();
  }
  number_namesakes(results.benchmarks);
  return results;
}

Results read_primbench_csv(const Lines& lines, const ReadOptions& /*options*/) {
  for (std::size_t i = 0; i < lines.size(); ++i) {
    const std::string line = lower_case(lines[i]);
    if (line.find("noise_percent") == std::string::npos) continue;
    for (const char separator : csv_separators) {
      const auto titles = csv_cells(line, separator);
      if (std::ranges::count(titles, "name") == 1 && std::ranges::count(titles, "bytes_per_second") == 1)
        return read_primbench_rows(lines, i, separator);
    }
  }
  return {};
}

}  // namespace

ResultFormat primbench_format() {
  const auto fits = [](JsonView root) { return root["specializations"].is_list(); };
  return {.json = {{fits, read_primbench_json}}, .text = {read_primbench_csv}};
}

}  // namespace benchgate
