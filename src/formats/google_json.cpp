#include <algorithm>
#include <array>

#include "formats/google_rows.hpp"
#include "model/error.hpp"
#include "model/text.hpp"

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

}  // namespace

ResultSet read_google_json(JsonView document, const ReadOptions& /*options*/) {
  std::vector<GoogleRow> rows;
  for (const JsonView row : document["benchmarks"].items()) {
    // A fit of complexity belongs to no one benchmark.
    if (row["big_o"].exists() || row["rms"].exists()) continue;
    const bool is_named_summary = row["aggregate_name"].exists() && row["run_name"].exists();
    rows.push_back({google_result(row, row[is_named_summary ? "run_name" : "name"].text()),
                    is_named_summary || row["run_type"].text() == "iteration",
                    is_named_summary ? row["aggregate_name"].text() : ""});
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

}  // namespace benchgate
