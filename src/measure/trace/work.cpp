#include "measure/trace/work.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <set>

namespace benchgate::trace {
namespace {

using Signature = std::tuple<ActivityKind, std::string, std::uint64_t, double, std::array<std::uint32_t, 9>>;

Signature signature_of(const Trace& trace, const Operation& operation) {
  const auto [grid, block, registers, shared, local] = operation.usage.launch.value_or(LaunchShape{});
  return {operation.kind,
          trace.names[operation.name],
          operation.usage.code,
          operation.usage.bytes / operation.usage.count,
          {grid[0], grid[1], grid[2], block[0], block[1], block[2], registers, shared, local}};
}

/// In proportion, since the two sides' units may hold different numbers of the same thing.
std::map<Signature, std::size_t> counts_in(const Trace& trace, const Iteration& iteration) {
  std::map<Signature, std::size_t> counts;
  for (const Event& event : iteration.example)
    ++counts[signature_of(trace, trace.operations[event.operation])];
  std::size_t divisor = 0;
  for (const auto& [signature, count] : counts) divisor = std::gcd(divisor, count);
  for (auto& [signature, count] : counts) count /= std::max<std::size_t>(1, divisor);
  return counts;
}

/// Whether an iteration has more or fewer of the same launches. A sample of more iterations would look alike,
/// so the benchmark's time must have moved with them.
bool repeats_differently(const Sides<const Iteration*>& iterations, const Sides<double>& timed) {
  const auto launches = [](const Iteration* one) { return double(one->example.size()) * one->units; };
  const double change = std::log(launches(iterations.current) / launches(iterations.previous));
  // `units` is rounded from a time, so a large count is a little off.
  return iterations.previous->is_timed_on_gpu && iterations.current->is_timed_on_gpu &&
         std::abs(change) > std::log(1.2) && std::log(timed.current / timed.previous) / change > 0.25;
}

std::set<Signature> gpu_operations(const Trace& trace) {
  std::set<Signature> signatures;
  for (const Operation& operation : trace.operations) {
    if (runs_on_gpu(operation.kind)) signatures.insert(signature_of(trace, operation));
  }
  return signatures;
}

/// The set-up and the harness's own work may remain, and so may one call whose result is then kept.
bool has_dropped(const Iteration& iteration, const Sides<TracedBenchmark>& sides) {
  const Profile before = whole_profile({sides.previous.trace, 1});
  return std::ranges::all_of(whole_profile({sides.current.trace, 1}), [&](const auto& entry) {
    const auto& [key, usage] = entry;
    if (!runs_on_gpu(key.first)) return true;
    const auto timed = iteration.unit.find(key);
    if (timed == iteration.unit.end()) return before.contains(key);
    // One iteration's launches are all that there is to see, unless the previous side made several.
    const double one = timed->second.count * iteration.units;
    return usage.count <= one && before.at(key).count >= double(fewest_iterations) * one;
  });
}

/// The timer used to cover the GPU's work, and has gained mostly by covering less of it.
bool escapes_timer(const Sides<double>& busy, const Sides<double>& timed) {
  // The tracer and a timer disagree by about this much on a short kernel.
  constexpr double slack = 2000;
  const auto exceeds_timer = [&](Side side) { return busy[side] > 1.1 * timed[side] + slack; };
  // Far more work than before means that several iterations were taken for one.
  return exceeds_timer(Side::current) && !exceeds_timer(Side::previous) && busy.current < 2 * busy.previous &&
         busy.current - timed.current > (timed.previous - timed.current) / 2;
}

}  // namespace

Sides<std::optional<Iteration>> find_iterations(const Sides<TracedBenchmark>& sides, bool is_time) {
  Sides<std::optional<Iteration>> found;
  for (const Side side : both_sides)
    found[side] =
        find_iteration(*sides[side].trace, is_time ? std::optional(sides[side].value) : std::nullopt);
  if (found.previous && has_dropped(*found.previous, sides)) found.current = Iteration{};
  return found;
}

Work compare_work(const Sides<TracedBenchmark>& sides, bool is_time) {
  const auto [previous, current] = find_iterations(sides, is_time);
  if (!previous || !current) {
    // A slow benchmark has run too few times to show a loop.
    return gpu_operations(*sides.previous.trace) == gpu_operations(*sides.current.trace) ? Work::same
                                                                                         : Work::different;
  }
  if (current->example.empty()) return Work::gone;
  const Sides<double> timed{sides.previous.value, sides.current.value};
  // A timer that spans several units covers their work, and only the rounding of their number can exceed it.
  if (is_time && current->units == 1 &&
      escapes_timer({gpu_nanoseconds(previous->unit) * previous->units, gpu_nanoseconds(current->unit)},
                    timed))
    return Work::escapes_timer;
  if (is_time && repeats_differently({&*previous, &*current}, timed)) return Work::different;
  return counts_in(*sides.previous.trace, *previous) == counts_in(*sides.current.trace, *current)
             ? Work::same
             : Work::different;
}

}  // namespace benchgate::trace
