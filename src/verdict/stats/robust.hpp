#pragma once

#include <span>
#include <vector>

// Summaries that shrug off outliers. Each needs at least one value, and no NaN.

namespace benchgate::stats {

double mean(std::span<const double> values);

/// The mean that tells what all the work cost. For rates, that is the harmonic one.
double mean_by_cost(std::span<const double> values, bool are_rates);

/// Zero for a single value.
double standard_deviation(std::span<const double> values);

/// The standard deviation, from the quartiles once there are enough values for a few outliers to be among
/// them.
double typical_deviation(std::span<const double> values);

/// Interpolates between neighbours.
double quantile(std::span<const double> values, double fraction);

double median(std::span<const double> values);

/// The mean without the `cut` lowest and the `cut` highest values.
double trimmed_mean(std::span<const double> values, std::size_t cut);

/// One figure for a process's repetitions. Unlike a median, it does not jump when they alternate between
/// two speeds.
double process_summary(std::span<const double> repetitions);

/// The standard deviation of a series' noise, from the differences between neighbours, so that steps and
/// drift hardly count. Zero for a single value.
double neighbour_noise(std::span<const double> series);

std::vector<double> logarithms(std::span<const double> values);

/// log(current ÷ previous) at each index that has one. These values may be NaN.
std::vector<double> log_ratios(std::span<const double> previous, std::span<const double> current);

}  // namespace benchgate::stats
