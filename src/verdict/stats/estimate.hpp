#pragma once

#include <optional>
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

/// A process that the host's clock timed varied by 2% to 4% on an H100, and a round has two processes.
inline constexpr double least_assumed_noise = 0.05;

/// Takes a round's noise to be at least that, and at least `noise`. This stands in for three more rounds.
Estimate with_assumed_noise(const Estimate& estimate, std::size_t rounds, double noise);

/// Does so only if the rounds are too few for an interval of their own.
Estimate with_enough_degrees(const Estimate& estimate, std::size_t rounds);

/// The best guess at the standard error, where that is a pessimistic one: the same three rounds are pooled
/// with the benchmark's own. It is never less than the assumed one.
double pooled_error(const Estimate& estimate, std::size_t rounds, double noise);

/// For a row whose neighbours show this noise in a round. Empty if its own rounds show far more.
std::optional<Estimate> with_neighbours_noise(const Estimate& estimate, std::size_t rounds, double noise);

/// From the logarithms of separate processes' results, three or more in all.
Estimate unpaired_change(std::span<const double> previous, std::span<const double> current);

/// From one process a side, given the relative deviation of its repetitions.
Estimate single_process_change(double log_ratio, double previous_deviation, double current_deviation);

/// How far apart a benchmark's two speeds are taken to be at most. A pageable copy's were 30% apart on an
/// H100, and 39% in the worst of 239 rounds.
inline constexpr double widest_speed_gap = 0.40;

/// A tenth of the benchmarks, and at least one.
double assumed_two_speed_share(std::size_t benchmarks);

/// The chance that all rounds of a benchmark with two speeds fall the same way.
double chance_of_one_way(std::size_t rounds);

/// Some benchmarks pick one of two speeds for the life of a process, and a few rounds can all fall the
/// same way by luck while showing no noise at all. This is the margin that covers that: zero once `rounds`
/// make it rarer than `alpha`, for a benchmark among which this share is like that. `noise` is that of
/// benchmarks which did show their two speeds.
double two_speed_margin(std::size_t rounds, double alpha, double share_of_benchmarks, double noise = 0);

/// The tick of the timer that took these times, as far as they show it, in nanoseconds.
double timer_tick(std::span<const double> nanoseconds);

}  // namespace benchgate::stats
