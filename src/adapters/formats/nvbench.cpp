#include <algorithm>
#include <bit>
#include <set>

#include <fmt/core.h>

#include "adapters/formats/identity.hpp"
#include "adapters/formats/nvbench_csv.hpp"
#include "adapters/formats/nvbench_names.hpp"
#include "adapters/formats/readers.hpp"
#include "core/util/text.hpp"

namespace benchgate {
namespace {

std::optional<double> summary_value(JsonView summary) {
  for (const JsonView datum : summary["data"].items()) {
    if (datum["name"].is("value")) return datum["value"].number();
  }
  return std::nullopt;
}

void add_summaries(JsonView state, Result& result) {
  std::map<std::string, double>& figures = result.counters;
  for (const JsonView summary : state["summaries"].items()) {
    const auto value = summary_value(summary);
    if (value) figures[summary["tag"].text()] = *value * (summary["hint"].is("duration") ? 1e9 : 1);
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

/// What the states of one benchmark have in common.
struct NvbenchSweep {
  std::string name;
  std::size_t position = 0;
  std::set<std::string> powers_of_two;
  FloatAxes floats;
  /// Axes with a value that `-a` would take for a list or a range, so that they can only run whole.
  std::set<std::string> unselectable;
};

std::optional<double> float_value(JsonView axis) {
  return axis["type"].is("float64") ? axis["value"].number() : std::nullopt;
}

/// As nvbench itself shows it, except that a float is not rounded.
std::string exact_text(JsonView axis, const NvbenchSweep& sweep) {
  const JsonView written = axis["value"];
  if (axis["type"].is("string") && !written.is_number()) return written.text();
  const auto number = written.number();
  if (const auto value = float_value(axis)) return FloatAxes::exact(*value);
  if (number && *number >= 1 && *number < 1e19 && sweep.powers_of_two.contains(axis["name"].text())) {
    return fmt::format("2^{}", std::bit_width(static_cast<std::uint64_t>(*number)) - 1);
  }
  return written.is_number() ? written.dump() : written.text();
}

NvbenchSweep read_sweep(JsonView benchmark, std::size_t position, const ReadOptions& options) {
  NvbenchSweep sweep{benchmark["name"].text(), position};
  for (const JsonView axis : benchmark["axes"].items()) {
    if (axis["flags"].is("pow2")) sweep.powers_of_two.insert(axis["name"].text());
  }
  for (const JsonView state : benchmark["states"].items()) {
    for (const JsonView axis : state["axis_values"].items()) {
      if (const auto value = float_value(axis)) sweep.floats.add(axis["name"].text(), *value);
      if (!options.with_selectors) continue;
      const std::string name = axis["name"].text();
      const std::string text = exact_text(axis, sweep);
      if (text.empty() || text != trim(text) || (name + text).find_first_of("[],:=") != std::string::npos)
        sweep.unselectable.insert(name);
    }
  }
  return sweep;
}

/// The selector is the benchmark's position in the file, and then a value of `-a` for each axis.
void add_selector(JsonView state, const NvbenchSweep& sweep, Result& result) {
  result.stable_name = sweep.name;
  result.selector = {std::to_string(sweep.position)};
  for (const JsonView axis : state["axis_values"].items()) {
    const std::string name = axis["name"].text();
    const std::string text = exact_text(axis, sweep);
    result.stable_name += '/' + name + '=' + text;
    if (sweep.unselectable.contains(name)) continue;
    const bool is_power = sweep.powers_of_two.contains(name) && text.starts_with("2^");
    result.selector.push_back(is_power ? name + "[pow2]=" + text.substr(2) : name + '=' + text);
  }
}

Result read_state(JsonView state, const NvbenchSweep& sweep) {
  const std::vector<JsonView> values = state["axis_values"].items();
  std::vector<NvbenchAxis> axes;
  axes.reserve(values.size());
  for (const JsonView axis : values)
    axes.push_back({axis["name"].text(), exact_text(axis, sweep), float_value(axis)});
  Result result = name_nvbench_state(sweep.name, axes, sweep.floats);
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

ResultSet read_nvbench(JsonView document, const ReadOptions& options) {
  std::map<std::string, std::string> devices;
  for (const JsonView device : document["devices"].items())
    devices[device["id"].dump()] = device["name"].text();
  const std::vector<JsonView> benchmarks = document["benchmarks"].items();
  if (benchmarks.front()["states"].is_object()) {
    throw InputError(
        "it is nvbench's JSON of 2021, whose layout has since changed; build with a newer nvbench, or run "
        "with --csv FILE");
  }

  ResultSet results;
  const std::size_t count = count_states(document);
  check_benchmark_count(count);
  results.benchmarks.reserve(count);
  DeviceNames used;
  for (std::size_t position = 0; position < benchmarks.size(); ++position) {
    const NvbenchSweep sweep = read_sweep(benchmarks[position], position, options);
    for (const JsonView state : benchmarks[position]["states"].items()) {
      Result& result = results.benchmarks.emplace_back(read_state(state, sweep));
      if (options.with_selectors) add_selector(state, sweep, result);
      const std::string device = state["device"].dump();
      result.scope = used.of(device, devices[device]);
    }
  }
  number_namesakes(results.benchmarks);
  results.testbed.device = used.only_model();
  return results;
}

}  // namespace

ResultFormat nvbench_format() {
  const auto fits = [](JsonView root) { return root["benchmarks"].at(0)["states"].exists(); };
  return {.json = {{fits, read_nvbench}}, .text = {read_nvbench_csv}};
}

}  // namespace benchgate
