#include "adapters/formats/readers.hpp"

#include <fmt/core.h>

#include "core/util/limits.hpp"
#include "core/util/text.hpp"

namespace benchgate {

Result measured(std::string name, std::optional<double> value, std::string unit) {
  return {.id = {.name = std::move(name)},
          .status = value ? Status::ok : Status::failed,
          .metric = Metric(std::move(unit)),
          .value = value.value_or(0),
          .message = value ? "" : "its value is not a finite number"};
}

Result not_measured(std::string name, Status status, std::string message) {
  return {.id = {.name = std::move(name)}, .status = status, .message = std::move(message)};
}

Testbed read_testbed(JsonView testbed) {
  return {testbed["name"].text(), testbed["device"].text(), testbed["driver"].text(),
          testbed["toolkit"].text()};
}

std::optional<Better> stated_direction(const ReadOptions& options) {
  if (options.tool == Tool::custom_smaller) return Better::lower;
  if (options.tool == Tool::custom_bigger) return Better::higher;
  for (const std::string& choice : options.metrics) {
    if (choice == "value:lower") return Better::lower;
    if (choice == "value:higher") return Better::higher;
  }
  return std::nullopt;
}

void check_benchmark_count(std::size_t count) {
  if (count > limits::benchmarks)
    throw TooManyBenchmarks(fmt::format("it holds more benchmarks than the limit of {}", limits::benchmarks));
}

std::vector<JsonView> benchmark_entries(JsonView list) {
  std::vector<JsonView> entries = list.items();
  check_benchmark_count(entries.size());
  return entries;
}

void normalise_unit(Result& result) {
  const auto scale = nanoseconds_per(result.metric.unit());
  if (!scale) {
    if (result.id.metric == "time") result.id.metric = "value";
    return;
  }
  result.metric = {"ns", MetricKind::time, result.metric.better};
  result.value *= *scale;
  result.last_digit *= *scale;
  for (double& sample : result.samples) sample *= *scale;
  if (result.deviation) *result.deviation *= *scale;
  if (result.mean) *result.mean *= *scale;
}

std::optional<double> parse_grouped(std::string text) {
  std::erase(text, ',');
  return parse_number(text);
}

// These two write no file. Their rows come from benchgate's own code in the measured process.
ResultFormat trace_format() {
  return {};
}

ResultFormat timers_format() {
  return {};
}

}  // namespace benchgate
