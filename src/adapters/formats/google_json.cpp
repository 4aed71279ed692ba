#include <algorithm>
#include <array>
#include <unordered_set>

#include "adapters/formats/google_rows.hpp"
#include "core/util/limits.hpp"
#include "core/util/text.hpp"

namespace benchgate {
namespace {

Result google_result(JsonView row, const std::string& name) {
  if (row["skipped"].is_true()) return not_measured(name, Status::skipped, row["skip_message"].text());
  if (row["error_occurred"].is_true()) return not_measured(name, Status::failed, row["error_message"].text());
  if (!row["real_time"].exists())
    throw InputError(printable(name) + " has no real_time, as Google Benchmark's rows do");

  constexpr auto bookkeeping =
      std::to_array<std::string_view>({"real_time", "cpu_time", "iterations", "threads", "repetitions",
                                       "repetition_index", "family_index", "per_family_instance_index"});
  Result result =
      google_time(name, row["real_time"].number(), row["cpu_time"].number(), row["time_unit"].text());
  for (const auto& [key, value] : row.members()) {
    if (value.is_number() && std::ranges::find(bookkeeping, key) == bookkeeping.end())
      result.counters[std::string(key)] = *value.number();
  }
  return result;
}

/// Without indices, rows of one name count as repetitions, unless they say that there were none.
std::optional<std::pair<double, double>> google_index(JsonView row) {
  const auto family = row["family_index"].number();
  if (!family && row["repetitions"].number() <= 1 && row["repetitions"].exists()) return std::nullopt;
  return std::pair(family.value_or(0), row["per_family_instance_index"].number().value_or(0));
}

/// Repetitions and summaries do not count towards the limit.
void check_distinct_names(const std::vector<JsonView>& rows) {
  if (rows.size() <= limits::benchmarks) return;
  std::unordered_set<std::string> names;
  for (const JsonView row : rows) {
    names.insert(row[row["run_name"].exists() ? "run_name" : "name"].text());
    check_benchmark_count(names.size());
  }
}

ResultSet read_google_json(JsonView document, const ReadOptions& /*options*/) {
  const std::vector<JsonView> entries = document["benchmarks"].items();
  check_distinct_names(entries);
  std::vector<GoogleRow> rows;
  rows.reserve(entries.size());
  for (const JsonView row : entries) {
    // A fit of complexity belongs to no one benchmark.
    if (row["big_o"].exists() || row["rms"].exists()) continue;
    const bool is_named_summary = row["aggregate_name"].exists() && row["run_name"].exists();
    rows.push_back({google_result(row, row[is_named_summary ? "run_name" : "name"].text()),
                    is_named_summary || row["run_type"].text() == "iteration",
                    is_named_summary ? row["aggregate_name"].text() : "",
                    row["iterations"].number().value_or(0), google_index(row)});
  }
  const JsonView context = document["context"];
  ResultSet results{
      gather_google_rows(std::move(rows)),
      {"", context["device"].text(), context["device_driver"].text(), context["device_toolkit"].text()}};
  const std::string executable = context["executable"].text();
  for (Result& result : results.benchmarks)
    result.scope = executable.substr(executable.find_last_of("/\\") + 1);
  return results;
}

}  // namespace

ResultFormat googlecpp_format() {
  const auto fits = [](JsonView root) { return root["benchmarks"].is_list(); };
  return {.json = {{.fits = fits, .read = read_google_json, .is_loose = true}},
          .text = {read_google_csv, read_google_console}};
}

}  // namespace benchgate
