#include "adapters/formats/metrics.hpp"

#include <algorithm>
#include <set>

#include "core/util/error.hpp"
#include "core/util/text.hpp"

namespace benchgate {
namespace {

bool mentions(const std::string& name, std::initializer_list<std::string_view> words) {
  const std::string lower = lower_case(name);
  return std::ranges::any_of(words,
                             [&](std::string_view word) { return lower.find(word) != std::string::npos; });
}

/// "median" is short for "median_time".
std::string counter_named(const std::string& metric, const std::set<std::string_view>& offered) {
  return !offered.contains(metric) && offered.contains(metric + "_time") ? metric + "_time" : metric;
}

std::optional<Result> row_for(const Result& result, const std::string& metric, const std::string& key,
                              std::optional<Better> better) {
  // A direction that is stated for plain values leaves the times beside them as they are.
  if (metric == "value" && better && result.id.metric == "time") return result;
  if (result.id.metric == metric) {
    Result own = result;
    own.metric.better = better.value_or(own.metric.better);
    return own;
  }
  const auto counter = result.counters.find(key);
  if (counter == result.counters.end() && result.status == Status::ok) return std::nullopt;
  return Result{.id = {result.id.suite, result.id.name, metric},
                .status = result.status,
                .metric = counter_metric(key, better),
                .value = result.status == Status::ok ? counter->second : 0,
                .message = result.message,
                .axes = result.axes,
                .scope = result.scope,
                .stable_name = result.stable_name,
                .selector = result.selector,
                .cost = result.cost,
                .aliases = result.aliases,
                .ordinal = result.ordinal,
                .needs_no_window = result.needs_no_window,
                .outputs = result.outputs};
}

}  // namespace

std::string counter_unit(const std::string& name) {
  if (name.ends_with("bytes_per_second")) return "B/s";
  if (name == "items_per_second" || name.ends_with("item_rate")) return "items/s";
  if (name == "memory") return "B";
  const bool is_nvbench_time = name.starts_with("nv/") &&
                               (name.ends_with("/mean") || name.ends_with("walltime")) &&
                               mentions(name, {"time"});
  constexpr auto times = std::to_array<std::string_view>(
      {"cpu_time", "user_time", "system_time", "mean_time", "median_time", "min_time", "gctime"});
  return is_nvbench_time || std::ranges::find(times, name) != times.end() ? "ns" : "";
}

Metric counter_metric(const std::string& name, std::optional<Better> better) {
  const bool is_rate =
      mentions(name, {"per_sec", "item_rate", "throughput", "bandwidth", "flops", "utilization"}) ||
      name.ends_with("/s");
  Metric metric(counter_unit(name), better.value_or(is_rate ? Better::higher : Better::lower));
  // Most counters have no unit, so only their names show what they are.
  if (metric.kind() != MetricKind::other || (!is_rate && name != "allocs")) return metric;
  return {metric.unit(), is_rate ? MetricKind::rate : MetricKind::count, metric.better};
}

std::vector<Result> rows_for_metrics(const std::vector<Result>& results,
                                     std::span<const std::string> metrics) {
  std::set<std::string_view> offered;
  for (const Result& result : results) {
    if (result.status == Status::ok) offered.insert(result.id.metric);
    for (const auto& [name, value] : result.counters) offered.insert(name);
  }
  std::vector<Result> rows;
  for (const std::string& choice : metrics) {
    const auto colon = choice.rfind(':');
    const auto better =
        colon == std::string::npos ? std::nullopt : enum_named<Better>(choice.substr(colon + 1));
    const std::string metric = better ? choice.substr(0, colon) : choice;
    const std::string key = counter_named(metric, offered);
    if (!offered.empty() && !offered.contains(key) && !(metric == "value" && better)) {
      throw InputError(
          printable(unknown_choice("metric", metric, std::vector(offered.begin(), offered.end()))));
    }
    for (const Result& result : results) {
      if (auto row = row_for(result, metric, key, better)) rows.push_back(std::move(*row));
    }
  }
  return rows;
}

}  // namespace benchgate
