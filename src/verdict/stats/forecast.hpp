#pragma once

#include <span>
#include <vector>

// What a benchmark's past says about its next value. All values are logarithms.

namespace benchgate::stats {

/// One value in twenty lies above the usual limits, and one below.
inline constexpr double usual_alpha = 0.10;

/// A past with fewer values than this says too little.
inline constexpr std::size_t shortest_past = 5;

struct Trajectory {
  /// One value per commit, ending with the previous commit; NaN where it was not measured.
  /// The trajectories of one report have equal lengths.
  std::vector<double> past;
  double current = 0;
};

struct Forecast {
  double baseline = 0;
  /// How far above and below the baseline noise alone could put the current value.
  double above = 0;
  double below = 0;
  /// The narrower limits that hold its usual values.
  double usual_above = 0;
  double usual_below = 0;
};

/// Takes a whole report at once, because a run in which the machine was disturbed shows in all its
/// benchmarks. Each trajectory needs `shortest_past` values; `alpha` is for each of them.
std::vector<Forecast> forecast(std::span<const Trajectory> trajectories, double alpha);

}  // namespace benchgate::stats
