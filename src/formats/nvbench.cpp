#include <bit>
#include <set>

#include <fmt/core.h>

#include "formats/readers.hpp"

namespace benchgate {
namespace {

std::optional<double> summary_value(JsonView summary) {
  for (const JsonView datum : summary["data"].items()) {
    if (datum["name"].text() == "value") return datum["value"].number();
  }
  return std::nullopt;
}

/// As nvbench itself shows it.
std::string axis_text(JsonView axis, const std::set<std::string>& powers_of_two) {
  const auto number = axis["type"].text() == "string" ? std::nullopt : axis["value"].number();
  if (number && axis["type"].text() == "float64") return fmt::format("{:.5g}", *number);
  if (number && *number >= 1 && *number < 1e19 && powers_of_two.contains(axis["name"].text())) {
    return fmt::format("2^{}", std::bit_width(static_cast<std::uint64_t>(*number)) - 1);
  }
  return axis["value"].is_number() ? axis["value"].dump() : axis["value"].text();
}

void add_summaries(JsonView state, Result& result) {
  std::map<std::string, double>& figures = result.counters;
  for (const JsonView summary : state["summaries"].items()) {
    const auto value = summary_value(summary);
    if (value) figures[summary["tag"].text()] = *value * (summary["hint"].text() == "duration" ? 1e9 : 1);
  }
  for (const std::string clock : {"nv/cold/time/gpu", "nv/cpu_only/time/cpu", "nv/batch/time/gpu"}) {
    const auto mean = figures.extract(clock + "/mean");
    if (!mean) continue;
    result.value = mean.mapped();
    if (const auto noise = figures.extract(clock + "/stdev/relative"))
      result.deviation = noise.mapped() * result.value;
    return;
  }
  result.status = Status::failed;
  result.message = "it has no time";
}

Result read_state(const std::string& benchmark, JsonView state, const std::set<std::string>& powers_of_two) {
  Result result{.id = {.name = benchmark}};
  for (const JsonView axis : state["axis_values"].items()) {
    const auto& [name, value] = result.axes.emplace_back(axis["name"].text(), axis_text(axis, powers_of_two));
    result.id.name += '/' + name + '=' + value;
  }
  if (!state["is_skipped"].is_true()) {
    add_summaries(state, result);
    return result;
  }
  // nvbench turns an exception into a skip with this reason.
  result.message = state["skip_reason"].text();
  result.status = result.message.starts_with("Unexpected error") ? Status::failed : Status::skipped;
  return result;
}

std::size_t count_states(JsonView document) {
  std::size_t count = 0;
  for (const JsonView benchmark : document["benchmarks"].items()) count += benchmark["states"].items().size();
  return count;
}

}  // namespace

ResultSet read_nvbench(JsonView document, const ReadOptions& /*options*/) {
  std::map<std::string, std::string> devices;
  for (const JsonView device : document["devices"].items())
    devices[device["id"].dump()] = device["name"].text();
  ResultSet results;
  results.benchmarks.reserve(count_states(document));
  std::set<std::string> used;
  for (const JsonView benchmark : document["benchmarks"].items()) {
    std::set<std::string> powers_of_two;
    for (const JsonView axis : benchmark["axes"].items()) {
      if (axis["flags"].text() == "pow2") powers_of_two.insert(axis["name"].text());
    }
    const std::string name = benchmark["name"].text();
    for (const JsonView state : benchmark["states"].items()) {
      // A device goes by its model, never its index, which changes from run to run.
      Result& result = results.benchmarks.emplace_back(read_state(name, state, powers_of_two));
      result.scope = devices[state["device"].dump()];
      if (!result.scope.empty()) used.insert(result.scope);
    }
  }
  if (used.size() == 1) results.testbed.device = *used.begin();
  return results;
}

}  // namespace benchgate
