#pragma once

#include <optional>
#include <span>
#include <vector>

// Judges one process a side from the many benchmarks in it. Those of similar duration shift together from one
// process to the next, and scatter alike, so each is judged against its neighbours. Levels and changes are
// logarithms.

namespace benchgate::stats {

/// Fewer benchmarks than this say too little about their scatter.
inline constexpr std::size_t smallest_sweep = 32;

/// The most that luck is taken to move all of a process's benchmarks together. The small kernels of CUB's
/// `unique_by_key` moved by up to 3% on an H100, and this leaves half as much again.
inline constexpr double process_luck = 0.045;

struct SweepPoint {
  double level = 0;
  double change = 0;
  /// The relative noise that the files state, or zero.
  double noise = 0;
  /// Numbers that it shares with the other points that have one of its axis values.
  std::vector<std::size_t> groups;
};

struct SweepEstimate {
  /// The part of the change that the process's luck explains.
  double shift = 0;
  /// The standard deviation of the rest.
  double scatter = 0;
  /// A change that its group, or all of its neighbours, showed together.
  std::optional<double> shared_change;
  bool shared_by_all = false;
  /// The two parts of `scatter`: the neighbours' own, and the stated noise beyond theirs.
  double neighbours_scatter = 0;
  double excess_noise = 0;

  /// How far a benchmark may stray from its neighbours by chance.
  double lone_margin(double critical_value) const;
};

/// `alpha` is the chance of finding a shared change where there is none.
std::vector<SweepEstimate> estimate_sweep(std::span<const SweepPoint> points, double threshold, double alpha);

/// One benchmark alone strays by more than this many times its scatter with probability `alpha`.
double lone_critical_value(double alpha);

}  // namespace benchgate::stats
