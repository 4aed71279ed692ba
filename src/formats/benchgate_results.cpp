#include <algorithm>
#include <cmath>

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include "formats/readers.hpp"
#include "formats/results.hpp"
#include "model/json_fields.hpp"
#include "model/text.hpp"

namespace benchgate {
namespace {

constexpr std::string_view results_schema = "benchgate.results/1";

Result read_own_result(const Json& row) {
  Result result{.id = read_id(row),
                .status = enum_member<Status>(row, "status"),
                .unit = text_member(row, "unit"),
                .better = enum_member<Better>(row, "better"),
                .samples = read_numbers(member(row, "samples")),
                .deviation = number_member(row, "deviation"),
                .message = text_member(row, "message")};
  if (result.id.name.empty()) throw InputError("it has no name");
  const auto value = number_member(row, "value");
  if (result.status == Status::ok && !value) throw InputError("it is ok, but has no value");
  if (std::ranges::any_of(result.samples, [](double sample) { return std::isnan(sample); })) {
    throw InputError("one of its samples is not a number");
  }
  result.value = value.value_or(0);
  for (const auto& [name, counter] : member(row, "counters").items()) {
    if (counter.is_number()) result.counters[name] = counter.get<double>();
  }
  const std::string metric = result.id.metric;
  normalise_unit(result);
  if (row.contains("metric")) result.id.metric = metric;
  return result;
}

}  // namespace

ResultSet read_benchgate_results(const Json& document) {
  require_schema(document, results_schema);
  ResultSet results{.testbed = read_testbed(member(document, "testbed"))};
  for (const Json& row : member(document, "benchmarks")) {
    try {
      results.benchmarks.push_back(read_own_result(row));
    } catch (const InputError& error) {
      throw InputError(fmt::format("benchmark {}: {}", results.benchmarks.size() + 1, error.what()));
    }
  }
  return results;
}

std::string results_to_json(const ResultSet& results) {
  OrderedJson document{{"schema", results_schema}};
  if (results.testbed != Testbed{}) document["testbed"] = testbed_fields(results.testbed);
  OrderedJson& rows = document["benchmarks"] = OrderedJson::array();
  for (const Result& result : results.benchmarks) {
    OrderedJson row = id_fields(result.id);
    row["status"] = name_of(result.status);
    row["unit"] = result.unit;
    row["better"] = name_of(result.better);
    row["value"] = result.status == Status::ok ? OrderedJson(result.value) : OrderedJson();
    row["samples"] = result.samples;
    if (result.deviation) row["deviation"] = *result.deviation;
    if (!result.counters.empty()) row["counters"] = result.counters;
    if (!result.message.empty()) row["message"] = result.message;
    rows.push_back(std::move(row));
  }
  return dump_json(document);
}

}  // namespace benchgate
