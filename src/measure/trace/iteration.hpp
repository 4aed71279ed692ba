#pragma once

#include <optional>

#include "measure/trace/profile.hpp"

namespace benchgate::trace {

/// Two copies in a row are often only set-up.
constexpr std::size_t fewest_iterations = 3;

/// What a benchmark does once. Harnesses choose their own counts, so only this can be compared.
struct Iteration {
  /// The smallest part that repeats. Time during which several operations overlap counts once.
  Profile unit;
  /// Its length on the GPU's clock, with the gaps.
  double unit_nanoseconds = 0;
  /// How many of those make an iteration. The trace cannot show that, so the benchmark's own time tells.
  double units = 1;
  /// For how long its operations ran beside earlier ones.
  double unit_overlap = 0;
  /// One unit of typical length.
  std::vector<Event> example;
  /// The program timed it with CUDA events, so a pause of the host's cannot have added to `units`.
  bool is_timed_on_gpu = false;
};

/// Finds it in the trace of a process that ran one benchmark, leaving out the set-up and the harness's own
/// work. `nanoseconds` is what that process reported for an iteration, if it reported a time.
std::optional<Iteration> find_iteration(const Trace& trace, std::optional<double> nanoseconds);

}  // namespace benchgate::trace
