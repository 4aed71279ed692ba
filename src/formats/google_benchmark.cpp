#include <algorithm>
#include <array>
#include <map>

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include "formats/readers.hpp"
#include "model/error.hpp"
#include "model/text.hpp"
#include "model/units.hpp"
#include "stats/robust.hpp"

namespace benchgate {
namespace {

/// The rows of one benchmark: its repetitions, and the summaries of them.
struct RowGroup {
  std::string name;
  std::vector<const Json*> repetitions;
  std::map<std::string, const Json*> aggregates;
};

struct RowIdentity {
  std::string name;
  /// Empty for a repetition.
  std::string aggregate;
};

/// Before version 1.5, only a suffix on the name marks a summary.
RowIdentity identify(const Json& row, const std::map<std::string, RowGroup*>& earlier,
                     std::string_view next) {
  const std::string name = text_member(row, "name");
  if (row.contains("run_type")) {
    const std::string run_name = row.contains("run_name") ? text_member(row, "run_name") : name;
    if (member(row, "run_type") != "aggregate") return {name, ""};
    if (row.contains("aggregate_name")) return {run_name, text_member(row, "aggregate_name")};
  }
  const auto underscore = name.rfind('_');
  if (underscore == std::string::npos) return {name, ""};
  const std::string stem = name.substr(0, underscore);
  const std::string suffix = name.substr(underscore + 1);
  if (row.contains("big_o") || row.contains("rms")) return {stem, suffix};
  // A benchmark may really be called "running_mean"; a summary follows its benchmark or leads its siblings.
  const bool is_statistic = suffix == "mean" || suffix == "median" || suffix == "stddev" || suffix == "cv";
  const bool in_company = earlier.contains(stem) || next == stem + "_median" || next == stem + "_stddev";
  return is_statistic && in_company ? RowIdentity{stem, suffix} : RowIdentity{name, ""};
}

std::optional<double> nanoseconds(const Json& row) {
  const std::string unit = row.contains("time_unit") ? text_member(row, "time_unit") : "ns";
  const auto scale = nanoseconds_per(unit);
  if (!scale) {
    throw InputError(fmt::format(R"({} has the unknown time_unit "{}")", printable(text_member(row, "name")),
                                 printable(unit)));
  }
  const auto time = number_member(row, "real_time");
  return time && std::isfinite(*time * *scale) ? std::optional(*time * *scale) : std::nullopt;
}

std::map<std::string, double> median_counters(const std::vector<const Json*>& rows) {
  constexpr auto bookkeeping =
      std::to_array<std::string_view>({"real_time", "cpu_time", "iterations", "threads", "repetitions",
                                       "repetition_index", "family_index", "per_family_instance_index"});
  std::map<std::string, std::vector<double>> values;
  for (const Json* row : rows) {
    for (const auto& [key, value] : row->items()) {
      if (value.is_number() && std::ranges::find(bookkeeping, key) == bookkeeping.end()) {
        values[key].push_back(value.get<double>());
      }
    }
  }
  std::map<std::string, double> counters;
  for (const auto& [key, list] : values) counters[key] = stats::median(list);
  return counters;
}

std::optional<Result> result_of(const RowGroup& group) {
  Result result{.id = {.name = group.name}};
  std::vector<const Json*> rows = group.repetitions;
  for (const char* statistic : {"median", "mean"}) {
    if (rows.empty() && group.aggregates.contains(statistic)) rows.push_back(group.aggregates.at(statistic));
  }
  // All that is left then is a fit of complexity, which belongs to no one benchmark.
  if (rows.empty()) return std::nullopt;

  for (const Json* row : rows) {
    const auto time = nanoseconds(*row);
    if (member(*row, "skipped") == true) {
      result.message = text_member(*row, "skip_message");
    } else if (member(*row, "error_occurred") == true) {
      return Result{.id = result.id, .status = Status::failed, .message = text_member(*row, "error_message")};
    } else if (!row->contains("real_time")) {
      throw InputError(printable(group.name) + " has no real_time, as Google Benchmark's rows do");
    } else if (!time) {
      return Result{.id = result.id, .status = Status::failed, .message = "its time is not a finite number"};
    } else {
      result.samples.push_back(*time);
    }
  }
  if (result.samples.empty()) {
    result.status = Status::skipped;
    return result;
  }
  result.value = stats::median(result.samples);
  result.counters = median_counters(rows);
  if (group.repetitions.empty()) {
    result.samples.clear();
    if (group.aggregates.contains("stddev")) result.deviation = nanoseconds(*group.aggregates.at("stddev"));
  }
  return result;
}

}  // namespace

ResultSet read_google_benchmark(const Json& document) {
  const Json& rows = member(document, "benchmarks");
  if (!rows.is_array()) throw InputError(R"(it has no "benchmarks" list, as Google Benchmark's JSON does)");

  std::vector<RowGroup> groups;
  groups.reserve(rows.size());
  std::map<std::string, RowGroup*> by_name;
  for (std::size_t i = 0; i < rows.size(); ++i) {
    const Json& row = rows[i];
    const auto [name, aggregate] =
        identify(row, by_name, i + 1 < rows.size() ? text_member(rows[i + 1], "name") : "");
    if (name.empty()) throw InputError(fmt::format("benchmark {} has no name", i + 1));
    RowGroup*& group = by_name[name];
    if (group == nullptr) group = &groups.emplace_back(RowGroup{.name = name});
    if (aggregate.empty()) {
      group->repetitions.push_back(&row);
    } else {
      group->aggregates[aggregate] = &row;
    }
  }

  const Json& context = member(document, "context");
  ResultSet results{.testbed = {"", text_member(context, "device"), text_member(context, "device_driver"),
                                text_member(context, "device_toolkit")}};
  for (const RowGroup& group : groups) {
    if (auto result = result_of(group)) results.benchmarks.push_back(std::move(*result));
  }
  return results;
}

}  // namespace benchgate
