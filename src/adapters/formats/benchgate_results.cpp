#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include "adapters/formats/readers.hpp"
#include "adapters/formats/results.hpp"
#include "core/model/json_fields.hpp"
#include "core/util/text.hpp"

namespace benchgate {
namespace {

constexpr std::string_view results_schema = "benchgate.results/1";

Result read_own_result(JsonView row) {
  const auto status = enum_named<Status>(row["status"].text());
  const auto better = enum_named<Better>(row["better"].text());
  if (!status || !better) throw InputError(R"(it needs a status, and "better" must be lower or higher)");
  if (status == Status::ok && !row["value"].number()) throw InputError("it is ok, but has no value");
  Result result{
      .id = {row["suite"].text(), row["name"].text(), row["metric"].exists() ? row["metric"].text() : "time"},
      .status = *status,
      .metric = metric_from_fields(row["unit"].text(), row["kind"].text(), *better),
      .value = row["value"].number().value_or(0),
      .samples = row["samples"].numbers(),
      .deviation = row["deviation"].number(),
      .message = row["message"].text()};
  if (result.samples.size() != row["samples"].items().size())
    throw InputError("one of its samples is not a number");
  for (const auto& [name, counter] : row["counters"].members()) {
    if (counter.is_number()) result.counters[std::string(name)] = *counter.number();
  }
  for (const auto& [axis, value] : row["axes"].members()) result.axes.emplace_back(axis, value.text());
  result.axes = in_order_of(result.id.name, result.axes);
  for (const JsonView alias : row["aliases"].items()) result.aliases.push_back(alias.text());
  return result;
}

ResultSet read_benchgate_results(JsonView document, const ReadOptions& /*options*/) {
  require_schema({{"schema", document["schema"].text()}}, results_schema);
  ResultSet results{.testbed = read_testbed(document["testbed"])};
  for (const JsonView row : benchmark_entries(document["benchmarks"])) {
    try {
      results.benchmarks.push_back(read_own_result(row));
    } catch (const InputError& error) {
      throw InputError(fmt::format("benchmark {}: {}", results.benchmarks.size() + 1, error.what()));
    }
  }
  return results;
}

}  // namespace

ResultFormat benchgate_format() {
  const auto fits = [](JsonView root) { return root["schema"].text().starts_with("benchgate."); };
  return {.json = {{fits, read_benchgate_results}}};
}

std::string results_to_json(const ResultSet& results) {
  OrderedJson document{{"schema", results_schema}};
  if (results.testbed != Testbed{}) document["testbed"] = testbed_fields(results.testbed);
  return dump_json(document, "benchmarks", results.benchmarks.size(), [&](std::size_t i) {
    const Result& result = results.benchmarks[i];
    OrderedJson row = id_fields(result.id);
    row["status"] = name_of(result.status);
    add_metric(row, result.metric);
    row["value"] = result.status == Status::ok ? OrderedJson(result.value) : OrderedJson();
    row["samples"] = result.samples;
    if (result.deviation) row["deviation"] = *result.deviation;
    if (!result.counters.empty()) row["counters"] = result.counters;
    if (!result.message.empty()) row["message"] = result.message;
    add_axes(row, result.axes);
    if (!result.aliases.empty()) row["aliases"] = result.aliases;
    return row;
  });
}

}  // namespace benchgate
