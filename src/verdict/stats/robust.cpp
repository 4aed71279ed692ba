#include "verdict/stats/robust.hpp"

#include <algorithm>
#include <cmath>

namespace benchgate::stats {

double mean(std::span<const double> values) {
  // A running mean returns equal values exactly.
  double centre = 0;
  double count = 0;
  for (const double value : values) centre += (value - centre) / ++count;
  return centre;
}

double mean_by_cost(std::span<const double> values, bool are_rates) {
  if (!are_rates || std::ranges::min(values) <= 0 || std::ranges::min(values) == std::ranges::max(values))
    return mean(values);
  double times = 0;
  for (const double rate : values) times += 1 / rate;
  return double(values.size()) / times;
}

double standard_deviation(std::span<const double> values) {
  if (values.size() < 2) return 0;
  const double centre = mean(values);
  double squares = 0;
  for (const double value : values) squares += (value - centre) * (value - centre);
  return std::sqrt(squares / double(values.size() - 1));
}

double quantile(std::span<const double> values, double fraction) {
  std::vector<double> sorted(values.begin(), values.end());
  std::ranges::sort(sorted);
  const double position = fraction * double(sorted.size() - 1);
  const auto below = static_cast<std::size_t>(position);
  return std::lerp(sorted[below], sorted[std::min(below + 1, sorted.size() - 1)], position - double(below));
}

double typical_deviation(std::span<const double> values) {
  constexpr double normal_quartile_range = 1.349;
  if (values.size() < 20) return standard_deviation(values);
  return (quantile(values, 0.75) - quantile(values, 0.25)) / normal_quartile_range;
}

double median(std::span<const double> values) {
  return quantile(values, 0.5);
}

double trimmed_mean(std::span<const double> values, std::size_t cut) {
  std::vector<double> sorted(values.begin(), values.end());
  std::ranges::sort(sorted);
  return mean(std::span(sorted).subspan(cut, sorted.size() - 2 * cut));
}

double process_summary(std::span<const double> repetitions) {
  return trimmed_mean(repetitions, repetitions.size() / 5);
}

double neighbour_noise(std::span<const double> series) {
  if (series.size() < 2) return 0;
  std::vector<double> steps;
  for (std::size_t i = 1; i < series.size(); ++i) steps.push_back(std::abs(series[i] - series[i - 1]));
  const double cap = quantile(steps, 0.8);
  for (double& step : steps) step = std::pow(std::min(step, cap), 2);
  // The variance that normal noise keeps when its largest fifth is capped.
  constexpr double kept_variance = 0.6787;
  return std::sqrt(mean(steps) / 2 / kept_variance);
}

std::vector<double> logarithms(std::span<const double> values) {
  std::vector<double> logs(values.size());
  std::ranges::transform(values, logs.begin(), [](double value) { return std::log(value); });
  return logs;
}

std::vector<double> log_ratios(std::span<const double> previous, std::span<const double> current) {
  std::vector<double> changes;
  for (std::size_t i = 0; i < std::min(previous.size(), current.size()); ++i) {
    const double change = std::log(current[i] / previous[i]);
    if (std::isfinite(change)) changes.push_back(change);
  }
  return changes;
}

}  // namespace benchgate::stats
