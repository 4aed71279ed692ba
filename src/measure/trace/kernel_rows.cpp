#include "measure/trace/kernel_rows.hpp"

#include <algorithm>

#include "core/system/crypto.hpp"
#include "core/util/text.hpp"
#include "measure/machine_code/names.hpp"
#include "measure/trace/attribution.hpp"

namespace benchgate::trace {
namespace {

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

}  // namespace

ResultSet kernel_rows(const Profile& profile) {
  // A row that is there at zero can regress. One that appears is only new.
  std::map<BenchmarkId, double> values{{launches_row, 0}};
  for (const char* direction : {"host to device", "device to host", "device to device"})
    values[row_of(ActivityKind::copy, direction)] = 0;
  for (const auto& [key, usage] : profile) {
    const auto& [kind, name] = key;
    if (kind == ActivityKind::kernel) values[launches_row] += usage.count;
    if (kind <= ActivityKind::copy)
      values[row_of(kind, name)] += kind == ActivityKind::copy ? usage.bytes : usage.nanoseconds;
  }
  ResultSet results;
  for (const auto& [id, value] : values)
    results.benchmarks.push_back({.id = id,
                                  .metric = id.metric == "time" ? Metric()
                                            : id.metric == "bytes"
                                                ? Metric("B")
                                                : Metric("", MetricKind::count, Better::lower),
                                  .value = value});
  return results;
}

Explanation explain_kernel_row(const Row& row, const Sides<Profile>& profiles) {
  const BenchmarkId id{"", row.id.name, row.id.metric};
  const auto added = [&](const Activity& activity) {
    if (id == launches_row) return activity.kind == ActivityKind::kernel ? activity.added_count() : 0;
    if (row_of(activity.kind, activity.name) != id) return 0.0;
    return id.metric == "time" ? activity.added_nanoseconds()
                               : activity.usage.current.bytes - activity.usage.previous.bytes;
  };
  const double change = *row.value.current - *row.value.previous;
  const std::vector<Activity> activities = pair_activities(profiles);
  const auto culprit =
      std::ranges::max_element(activities, {}, [&](const Activity& one) { return added(one) / change; });
  if (culprit == activities.end() || added(*culprit) / change <= 0)
    return {Cause::unexplained, "the change did not show in another run"};
  return {.cause = cause_of(*culprit), .activities = {*culprit}};
}

}  // namespace benchgate::trace
