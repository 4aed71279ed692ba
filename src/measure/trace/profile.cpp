#include "measure/trace/profile.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "measure/machine_code/names.hpp"

namespace benchgate::trace {
namespace {

/// Joins a kernel that only one side has with one that only the other has, if no other has the same key.
void join_replaced_kernels(std::vector<Activity>& activities, std::string (*key_of)(std::string_view)) {
  std::map<std::string, Sides<std::vector<Activity*>>> groups;
  for (Activity& activity : activities) {
    if (activity.kind != ActivityKind::kernel) continue;
    if (activity.usage.previous.count == 0) groups[key_of(activity.name)].current.push_back(&activity);
    if (activity.usage.current.count == 0) groups[key_of(activity.name)].previous.push_back(&activity);
  }
  for (const auto& [key, group] : groups) {
    if (group.previous.size() != 1 || group.current.size() != 1) continue;
    group.current[0]->previous_name = group.previous[0]->name;
    group.current[0]->usage.previous = std::exchange(group.previous[0]->usage.previous, {});
  }
  std::erase_if(activities,
                [](const Activity& one) { return one.usage.previous.count + one.usage.current.count == 0; });
}

}  // namespace

void ProfileBuilder::add(ActivityKind kind, const std::string& name, const Usage& usage) {
  Usage& sum = profile_[{kind, name}];
  sum.count += usage.count;
  sum.nanoseconds += usage.nanoseconds;
  sum.bytes += usage.bytes;
  if (double& longest = longest_[{kind, name}]; usage.launch && usage.nanoseconds >= longest) {
    longest = usage.nanoseconds;
    sum.launch = usage.launch;
    sum.code = usage.code;
  }
}

Profile whole_profile(std::span<const Trace> traces, Overlap overlap) {
  ProfileBuilder builder;
  for (const Trace& trace : traces) {
    for (const Operation& operation : trace.operations) {
      Usage usage = operation.usage;
      if (overlap == Overlap::counts_once && runs_on_gpu(operation.kind))
        usage.nanoseconds = operation.busy_nanoseconds;
      builder.add(operation.kind, trace.names[operation.name], usage);
    }
  }
  return builder.profile();
}

double gpu_nanoseconds(const Profile& profile) {
  double total = 0;
  for (const auto& [key, usage] : profile) total += runs_on_gpu(key.first) ? usage.nanoseconds : 0;
  return total;
}

std::vector<Activity> pair_activities(const Sides<Profile>& profiles) {
  std::map<Profile::key_type, Sides<Usage>> joined;
  for (const Side side : both_sides) {
    for (const auto& [key, usage] : profiles[side]) joined[key][side] = usage;
  }
  std::vector<Activity> activities;
  activities.reserve(joined.size());
  for (const auto& [key, usage] : joined)
    activities.push_back({.kind = key.first, .name = key.second, .usage = usage});
  join_replaced_kernels(activities, machine_code::without_parameters);
  join_replaced_kernels(activities, machine_code::without_arguments);
  // A library may have chosen another algorithm.
  join_replaced_kernels(activities, [](std::string_view /*name*/) { return std::string(); });
  // A wait only repeats the time of the work that it waits for, so the GPU's own work comes first.
  std::ranges::stable_sort(activities, {}, [](const Activity& one) {
    return std::pair(!runs_on_gpu(one.kind), -std::abs(one.added_nanoseconds()));
  });
  return activities;
}

}  // namespace benchgate::trace
