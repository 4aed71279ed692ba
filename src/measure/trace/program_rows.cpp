#include "measure/trace/program_rows.hpp"

#include <algorithm>

#include "core/system/crypto.hpp"
#include "core/util/text.hpp"
#include "measure/machine_code/names.hpp"
#include "measure/trace/attribution.hpp"

namespace benchgate::trace {
namespace {

const BenchmarkId busy_row{"", "GPU busy"};
const BenchmarkId span_row{"", "first launch to end"};
const BenchmarkId memory_row{"", "GPU memory", peak_memory_metric};
const BenchmarkId launches_row{"", "kernel launches", "count"};

/// It depends on no other kernel, so that it is the same in every commit.
std::string kernel_row_name(const std::string& kernel) {
  constexpr std::size_t longest = 80;
  const std::string name = machine_code::without_parameters(kernel);
  return name.size() <= longest ? name : abbreviate(name, longest - 8) + " #" + sha256_hex(name).substr(0, 6);
}

BenchmarkId row_of(ActivityKind kind, const std::string& name) {
  if (kind == ActivityKind::kernel) return {"", kernel_row_name(name)};
  return kind == ActivityKind::copy ? BenchmarkId{"", "copied from " + name, "bytes"} : BenchmarkId{};
}

double time_of(const BenchmarkId& row, std::span<const Trace> traces) {
  double time = gpu_nanoseconds(whole_profile(traces, Overlap::counts_once));
  for (const Trace& trace : traces) time += row == span_row ? trace.idle_nanoseconds : 0;
  return time;
}

Metric metric_of(const BenchmarkId& id) {
  if (id == launches_row) return {"", MetricKind::count, Better::lower};
  return id.metric == "time" ? Metric() : Metric("B");
}

}  // namespace

ResultSet program_rows(std::span<const Trace> traces) {
  // A row that is there at zero can regress. One that appears is only new.
  std::map<BenchmarkId, double> values{{launches_row, 0}};
  for (const char* direction : {"host to device", "device to host", "device to device"})
    values[row_of(ActivityKind::copy, direction)] = 0;
  for (const auto& [key, usage] : whole_profile(traces)) {
    const auto& [kind, name] = key;
    if (kind == ActivityKind::kernel) values[launches_row] += usage.count;
    if (kind <= ActivityKind::copy)
      values[row_of(kind, name)] += kind == ActivityKind::copy ? usage.bytes : usage.nanoseconds;
  }
  ResultSet results;
  for (const Trace& trace : traces) {
    values[memory_row] = std::max(values[memory_row], trace.peak_bytes);
    results.libraries.insert(trace.libraries.begin(), trace.libraries.end());
  }
  for (const BenchmarkId& id : {busy_row, span_row})
    results.benchmarks.push_back({.id = id, .value = time_of(id, traces)});
  for (const auto& [id, value] : values)
    results.benchmarks.push_back({.id = id, .metric = metric_of(id), .value = value, .is_detail = true});
  return results;
}

Explanation explain_program_row(const Row& row, const Sides<std::span<const Trace>>& traces) {
  const BenchmarkId id{"", row.id.name, row.id.metric};
  if (id == busy_row || id == span_row)
    return attribute_program_change(row, traces, {time_of(id, traces.previous), time_of(id, traces.current)});
  const auto added = [&](const Activity& activity) {
    if (id == launches_row) return activity.kind == ActivityKind::kernel ? activity.added_count() : 0;
    if (row_of(activity.kind, activity.name) != id) return 0.0;
    return id.metric == "time" ? activity.added_nanoseconds()
                               : activity.usage.current.bytes - activity.usage.previous.bytes;
  };
  const double change = *row.value.current - *row.value.previous;
  const std::vector<Activity> activities =
      pair_activities({whole_profile(traces.previous), whole_profile(traces.current)});
  const auto culprit =
      std::ranges::max_element(activities, {}, [&](const Activity& one) { return added(one) / change; });
  if (culprit == activities.end() || added(*culprit) / change <= 0)
    return {Cause::unexplained, "the change did not show in another run"};
  return {.cause = cause_of(*culprit), .activities = {*culprit}};
}

}  // namespace benchgate::trace
