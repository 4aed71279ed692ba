#include "measure/trace/attribution.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/core.h>

#include "measure/trace/iteration.hpp"

namespace benchgate::trace {
namespace {

/// A cause must account for most of the change. Far more than all of it means that the traced run differed.
bool accounts_for_change(double share) {
  return share >= 0.5 && share <= 2;
}

/// Below this, the GPU's work counts as the same.
constexpr double negligible_share = 0.25;

/// Both counts of units are estimates from timings, so a small difference between them is noise.
void agree_on_units(Sides<Iteration>& iterations) {
  const auto [fewer, more] = std::minmax({iterations.previous.units, iterations.current.units});
  if (more < 1.3 * fewer) iterations.current.units = iterations.previous.units;
}

Profile profile_of(Iteration iteration) {
  for (auto& [key, usage] : iteration.unit) {
    for (double* figure : {&usage.count, &usage.nanoseconds, &usage.bytes}) *figure *= iteration.units;
  }
  return std::move(iteration.unit);
}

class Attribution {
 public:
  /// `change` is in nanoseconds for an iteration, and is negative for an improvement.
  Attribution(std::vector<Activity> activities, Sides<double> overlap, double change)
      : activities_(std::move(activities)), overlap_(overlap), change_(change) {}

  Explanation decide(bool is_reproduced) {
    Explanation explanation = find_cause(is_reproduced);
    const double overlap_share = (overlap_.previous - overlap_.current) / change_;
    if (overlap_share < negligible_share || explanation.culprit() == nullptr) return explanation;
    explanation.overlap = overlap_;
    const Activity& culprit = *explanation.culprit();
    if (overlap_share >= 0.5 && explanation.share && culprit.added_count() == 0 && !culprit.is_other_kernel())
      explanation.cause = Cause::overlap;
    return explanation;
  }

 private:
  Explanation find_cause(bool is_reproduced) {
    double gpu_share = 0;
    for (const Activity& activity : activities_)
      gpu_share += runs_on_gpu(activity.kind) ? share_of(activity) : 0;
    if (accounts_for_change(gpu_share)) {
      return blame([](const Activity& one) { return runs_on_gpu(one.kind); }, true);
    }
    // A few traced samples may not show the size of a small change, but they do show which kernel is new.
    const auto is_edited = [&](const Activity& one) {
      return one.kind == ActivityKind::kernel && one.is_other_kernel() && share_of(one) > 0;
    };
    if (gpu_share >= negligible_share && std::ranges::any_of(activities_, is_edited))
      return blame(is_edited, false);
    if (gpu_share > 1)
      return unexplained("the GPU's work changed by much more in the traces than the benchmark did");
    if (!is_reproduced) return unexplained("the change did not show when the benchmark ran under the tracer");
    // A small launch or copy costs the host more than the GPU, and a wait only leaves the GPU idle.
    const auto moved_with_change = [&](const Activity& one) { return one.added_count() * change_ > 0; };
    const auto is_work = [&](const Activity& one) {
      return moved_with_change(one) && one.kind != ActivityKind::synchronisation;
    };
    if (std::ranges::any_of(activities_, is_work)) return blame(is_work, false);
    if (std::ranges::any_of(activities_, moved_with_change)) return blame(moved_with_change, false);
    const bool is_same_work = std::ranges::all_of(activities_, [](const Activity& one) {
      return one.added_count() == 0 && one.previous_name.empty() &&
             one.usage.previous.bytes == one.usage.current.bytes;
    });
    if (is_same_work && std::abs(gpu_share) < negligible_share)
      return {.cause = Cause::host, .activities = shown()};
    return unexplained(
        fmt::format("the GPU's work accounts for only {:.0f}% of it", 100 * std::max(0.0, gpu_share)));
  }

  double share_of(const Activity& activity) const { return activity.added_nanoseconds() / change_; }

  template <typename Filter>
  Explanation blame(const Filter& is_suspect, bool with_share) {
    const auto culprit = std::ranges::max_element(
        activities_, {}, [&](const Activity& one) { return is_suspect(one) ? share_of(one) : -HUGE_VAL; });
    std::rotate(activities_.begin(), culprit, culprit + 1);
    return {.cause = cause_of(activities_.front()),
            .activities = shown(),
            .share = with_share ? std::optional(share_of(activities_.front())) : std::nullopt};
  }

  Explanation unexplained(std::string reason) const {
    return {Cause::unexplained, std::move(reason), shown()};
  }

  std::vector<Activity> shown() const {
    constexpr std::size_t most_activities = 16;
    return {activities_.begin(),
            activities_.begin() + std::ptrdiff_t(std::min(most_activities, activities_.size()))};
  }

  std::vector<Activity> activities_;
  Sides<double> overlap_;
  double change_;
};

std::vector<TimelineEntry> timeline_of(const Trace& trace, const Iteration& iteration,
                                       std::span<const Activity> activities, Side side) {
  constexpr std::size_t most_entries = 64;
  double origin = HUGE_VAL;
  for (const Event& event : iteration.example) {
    if (runs_on_gpu(trace.operations[event.operation].kind)) origin = std::min(origin, event.start);
  }
  std::vector<TimelineEntry> entries;
  for (const Event& event : iteration.example) {
    const Operation& operation = trace.operations[event.operation];
    if (entries.size() == most_entries) break;
    if (event.start == 0 && !runs_on_gpu(operation.kind)) continue;
    const auto listed = std::ranges::find_if(activities, [&](const Activity& one) {
      return one.kind == operation.kind && one.name_on(side) == trace.names[operation.name];
    });
    entries.push_back(
        {operation.kind,
         listed == activities.end() ? std::nullopt : std::optional<std::size_t>(listed - activities.begin()),
         event.start - origin, event.duration, event.start - event.wait - origin});
  }
  return entries;
}

}  // namespace

Cause cause_of(const Activity& activity) {
  if (activity.kind == ActivityKind::kernel)
    return activity.added_count() == 0 ? Cause::kernel : Cause::launches;
  if (activity.kind == ActivityKind::allocation) return Cause::allocations;
  return activity.kind == ActivityKind::synchronisation ? Cause::synchronisations : Cause::copies;
}

bool can_be_explained(const Row& row) {
  return (is_change(row.verdict) || row.is_refused_gain()) && row.ratio && row.ratio != 1 &&
         (row.metric.is_time() || row.metric.better == Better::higher);
}

Explanation attribute_change(const Row& row, const Sides<TracedBenchmark>& sides) {
  const bool is_time = row.metric.is_time();
  Sides<Iteration> iterations;
  const auto found = find_iterations(sides, is_time);
  for (const Side side : both_sides) {
    if (!found[side])
      return {Cause::unexplained,
              fmt::format("no work on the GPU repeats in the {} side's trace", name_of(side))};
    iterations[side] = *found[side];
  }
  agree_on_units(iterations);
  // A rate does not say how long an iteration takes, but the trace does.
  const double before = is_time ? *row.value.previous : iterations.previous.unit_nanoseconds;
  const double growth = (is_time ? *row.ratio : 1 / *row.ratio) - 1;
  if (before <= 0) return {Cause::unexplained, "its trace has no times"};
  const double traced_change = is_time ? sides.current.value - sides.previous.value
                                       : before * (sides.previous.value / sides.current.value - 1);
  const double change = before * growth;
  const auto& [previous, current] = iterations;
  Explanation explanation =
      Attribution(pair_activities({profile_of(previous), profile_of(current)}),
                  {previous.unit_overlap * previous.units, current.unit_overlap * current.units}, change)
          .decide(traced_change / change >= 0.5);
  for (const Side side : both_sides)
    explanation.timeline[side] =
        timeline_of(*sides[side].trace, iterations[side], explanation.activities, side);
  return explanation;
}

Explanation attribute_program_change(const Row& row, const Sides<std::span<const Trace>>& traces,
                                     const Sides<double>& values) {
  Sides<Profile> profiles;
  Sides<double> overlap;
  for (const Side side : both_sides) {
    profiles[side] = whole_profile(traces[side], Overlap::counts_once);
    overlap[side] = gpu_nanoseconds(whole_profile(traces[side])) - gpu_nanoseconds(profiles[side]);
  }
  const double change = *row.value.current - *row.value.previous;
  return Attribution(pair_activities(profiles), overlap, change)
      .decide((values.current - values.previous) / change >= 0.5);
}

}  // namespace benchgate::trace
