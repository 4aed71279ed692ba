#pragma once

#include <span>

// Changes are logarithms of current ÷ previous, so that they are symmetric and free of units.

namespace benchgate::stats {

struct Estimate {
  double centre = 0;
  double standard_error = 0;
  double degrees_of_freedom = 1;

  /// The truth is further than this from the centre with probability `alpha`.
  double margin(double alpha) const;
};

/// How many values to trim from each end of a sample of this size.
std::size_t trimming_for(std::size_t count);

/// A trimmed mean with Yuen's standard error. Needs two values or more.
Estimate trimmed_estimate(std::span<const double> values);

/// From the log ratios of two or more rounds.
Estimate paired_change(std::span<const double> log_ratios);

/// The same, taking the noise to be at least 5% and at least `noise`. That assumption stands in for three
/// more rounds.
Estimate pessimistic_change(std::span<const double> log_ratios, double noise);

/// From the logarithms of separate processes' results, three or more in all.
Estimate unpaired_change(std::span<const double> previous, std::span<const double> current);

/// From one process a side, given the relative deviation of its repetitions.
Estimate single_process_change(double log_ratio, double previous_deviation, double current_deviation);

/// How far apart a benchmark's two speeds are taken to be at most. A pageable copy's were 30% apart on an
/// H100.
inline constexpr double widest_speed_gap = 0.35;

/// Some benchmarks pick one of two speeds for the life of a process, and a few rounds can all fall the
/// same way by luck while showing no noise at all. This is the margin that covers that: zero once `rounds`
/// make it rarer than `alpha`, which is for each of the `benchmarks`.
double two_speed_margin(std::size_t rounds, double alpha, std::size_t benchmarks);

/// The tick of the timer that took these times, as far as they show it, in nanoseconds.
double timer_tick(std::span<const double> nanoseconds);

}  // namespace benchgate::stats
