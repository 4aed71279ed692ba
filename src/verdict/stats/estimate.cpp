#include "verdict/stats/estimate.hpp"

#include <algorithm>
#include <cmath>
#include <vector>

#include "verdict/stats/distributions.hpp"
#include "verdict/stats/robust.hpp"

namespace benchgate::stats {
namespace {

/// How much a small GPU kernel varies between processes, beyond what its repetitions show.
constexpr double between_process_noise = 0.016;

/// With so few degrees of freedom, even a tenfold change could not be told. A pessimistic guess at the
/// noise stands in for the missing observations.
constexpr double fewest_degrees = 3;

Estimate with_least_error(Estimate estimate, double standard_error) {
  return {estimate.centre, std::max(estimate.standard_error, standard_error),
          estimate.degrees_of_freedom + fewest_degrees};
}

double assumed_error(std::size_t rounds, double noise) {
  return std::max(noise, least_assumed_noise) / std::sqrt(double(rounds));
}

}  // namespace

double Estimate::margin(double alpha) const {
  if (standard_error == 0) return 0;
  return standard_error *
         (std::isinf(degrees_of_freedom) ? critical_z(alpha) : critical_t(alpha, degrees_of_freedom));
}

std::size_t trimming_for(std::size_t count) {
  // None in a small sample, where trimming can hide a whole second speed.
  return count / 10 + (count < 14 ? 0 : 1);
}

Estimate trimmed_estimate(std::span<const double> values) {
  const std::size_t cut = trimming_for(values.size());
  std::vector<double> winsorised(values.begin(), values.end());
  std::ranges::sort(winsorised);
  // One more value counts towards the error than towards the mean. Otherwise intervals are too narrow
  // whenever the cut falls into the gap between two speeds.
  const std::size_t capped = values.size() / 10;
  const double lowest = winsorised[capped];
  const double highest = winsorised[values.size() - 1 - capped];
  for (double& value : winsorised) value = std::clamp(value, lowest, highest);
  const auto kept = double(values.size() - 2 * cut);
  const double scale = std::sqrt(double(values.size() - 1) / (kept * (kept - 1)));
  return {trimmed_mean(values, cut), standard_deviation(winsorised) * scale, kept - 1};
}

Estimate with_assumed_noise(const Estimate& estimate, std::size_t rounds, double noise) {
  return with_least_error(estimate, assumed_error(rounds, noise));
}

Estimate with_enough_degrees(const Estimate& estimate, std::size_t rounds) {
  return estimate.degrees_of_freedom >= fewest_degrees ? estimate : with_assumed_noise(estimate, rounds, 0);
}

double pooled_error(const Estimate& estimate, std::size_t rounds, double noise) {
  const double assumed = assumed_error(rounds, noise);
  const double squares =
      fewest_degrees * assumed * assumed + estimate.degrees_of_freedom * std::pow(estimate.standard_error, 2);
  return std::max(assumed, std::sqrt(squares / (fewest_degrees + estimate.degrees_of_freedom)));
}

std::optional<Estimate> with_neighbours_noise(const Estimate& estimate, std::size_t rounds, double noise) {
  // Rows of one length still differ in noise, so all the neighbours together weigh only as much as this many
  // rounds of the row's own. Its own noise is three times theirs by chance once in 370 times.
  constexpr double weight = 4;
  constexpr double far_more = 3;
  const double shared = noise / std::sqrt(double(rounds));
  if (estimate.standard_error > far_more * shared) return std::nullopt;
  const double degrees = weight + estimate.degrees_of_freedom;
  const double squares =
      weight * shared * shared + estimate.degrees_of_freedom * std::pow(estimate.standard_error, 2);
  return Estimate{estimate.centre, std::sqrt(squares / degrees), degrees};
}

Estimate paired_change(std::span<const double> log_ratios) {
  return with_enough_degrees(trimmed_estimate(log_ratios), log_ratios.size());
}

Estimate unpaired_change(std::span<const double> previous, std::span<const double> current) {
  // A lone process is taken to be as noisy as each of the other side's.
  const auto side_estimate = [](std::span<const double> own, std::span<const double> other) {
    if (own.size() > 1) return trimmed_estimate(own);
    return Estimate{own.front(), standard_deviation(other), double(other.size() - 1)};
  };
  const Estimate before = side_estimate(previous, current);
  const Estimate after = side_estimate(current, previous);
  const double a = before.standard_error * before.standard_error;
  const double b = after.standard_error * after.standard_error;
  const auto most_degrees = double(previous.size() + current.size() - 2);
  const double welch_degrees =
      a + b > 0 ? (a + b) * (a + b) / (a * a / before.degrees_of_freedom + b * b / after.degrees_of_freedom)
                : most_degrees;
  const Estimate estimate{after.centre - before.centre, std::sqrt(a + b),
                          std::min(welch_degrees, most_degrees)};
  if (std::min(previous.size(), current.size()) > 4) return estimate;
  return with_least_error(
      estimate, between_process_noise * std::sqrt(1 / double(previous.size()) + 1 / double(current.size())));
}

Estimate single_process_change(double log_ratio, double previous_deviation, double current_deviation) {
  // More repetitions do not shrink this: they all share the process's luck.
  const double noise = std::hypot(std::max(previous_deviation, between_process_noise),
                                  std::max(current_deviation, between_process_noise));
  return {log_ratio, noise, INFINITY};
}

double assumed_two_speed_share(std::size_t benchmarks) {
  return std::max(0.1, 1 / double(benchmarks));
}

double chance_of_one_way(std::size_t rounds) {
  return 2 * std::pow(0.25, double(rounds));
}

double two_speed_margin(std::size_t rounds, double alpha, double share_of_benchmarks, double noise) {
  // A benchmark with two speeds has a noise of more than half their gap.
  return share_of_benchmarks * chance_of_one_way(rounds) > alpha
             ? std::max(std::log1p(widest_speed_gap), 2 * noise)
             : 0;
}

double timer_tick(std::span<const double> nanoseconds) {
  const auto all_multiples_of = [&](double tick) {
    return std::ranges::all_of(nanoseconds, [&](double time) {
      // GPU events arrive as single-precision milliseconds, a little off the grid.
      return time > tick / 2 && std::abs(std::remainder(time, tick)) <= std::min(tick / 1000, time * 1e-6);
    });
  };
  // One repeated value is a multiple of many things, and shows none of them.
  if (std::ranges::min(nanoseconds) < std::ranges::max(nanoseconds)) {
    // Process times, millisecond and microsecond clocks, and the event timers of older and newer GPUs.
    for (const double tick : {1e7, 1e6, 1024.0, 1000.0, 32.0}) {
      if (all_multiples_of(tick)) return tick;
    }
  }
  return all_multiples_of(1) ? 1 : 0;
}

}  // namespace benchgate::stats
