#include <algorithm>
#include <array>
#include <cmath>
#include <unordered_map>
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

std::map<std::string, double> parameters_of(const Result& result) {
  auto counters = result.counters;
  std::erase_if(counters, [](const auto& counter) {
    const auto& [name, value] = counter;
    return value != std::round(value) || name == "cpu_time" || name.ends_with("_per_second");
  });
  return counters;
}

/// What tells rows of one name apart.
class GoogleIndices {
 public:
  /// Call it for each row in turn. Nothing if only the summaries can tell, as in files from before 2019.
  std::optional<std::pair<double, double>> next(JsonView row) {
    if (const auto family = row["family_index"].number())
      return std::pair(*family, row["per_family_instance_index"].number().value_or(0));
    // The versions without those indices never interleave, so each first repetition starts a benchmark.
    const std::string name = row["run_name"].text();
    if (row["repetition_index"].number() == 0 && !name.empty()) ++started_[name];
    const auto count = started_.find(name);
    return count == started_.end() ? std::nullopt : std::optional(std::pair(count->second - 1, 0.0));
  }

 private:
  std::unordered_map<std::string, double> started_;
};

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
  GoogleIndices indices;
  for (const JsonView row : entries) {
    // A fit of complexity belongs to no one benchmark.
    if (row["big_o"].exists() || row["rms"].exists()) continue;
    const bool is_named_summary = row["aggregate_name"].exists() && row["run_name"].exists();
    rows.push_back({google_result(row, row[is_named_summary ? "run_name" : "name"].text()),
                    is_named_summary || row["run_type"].text() == "iteration",
                    is_named_summary ? row["aggregate_name"].text() : "",
                    row["iterations"].number().value_or(0), indices.next(row)});
    if (GoogleRow& added = rows.back(); !added.index) added.parameters = parameters_of(added.result);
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
