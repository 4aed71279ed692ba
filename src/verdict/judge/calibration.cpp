#include "verdict/judge/calibration.hpp"

#include <algorithm>
#include <cmath>

#include "verdict/stats/distributions.hpp"
#include "verdict/stats/estimate.hpp"
#include "verdict/stats/robust.hpp"
#include "verdict/stats/sequential_test.hpp"

namespace benchgate {
namespace {

Sensitivity sensitivity_of(const Row& row, std::size_t benchmarks) {
  Sensitivity result{.id = row.id,
                     .metric = row.metric,
                     .value = row.value.current,
                     .threshold = row.threshold,
                     .note = row.note};
  const std::vector<double> changes = stats::log_ratios(row.samples.previous, row.samples.current);
  if (changes.size() < 2 || !row.interval) {
    if (result.note.empty()) result.note = "too few rounds fitted the budget";
    return result;
  }
  const stats::Estimate estimate = stats::paired_change(changes);
  const double alpha =
      stats::false_alarm_rate / double(benchmarks) * stats::share_of_look(int(changes.size()), true);
  // A change that only just reaches the margin is found half the time; this much more makes it nine in ten.
  const double headroom = stats::critical_z(0.2) * estimate.standard_error;
  const double margin =
      std::max({estimate.margin(alpha),
                stats::two_speed_margin(changes.size(), alpha, stats::assumed_two_speed_share(benchmarks)),
                std::log(row.interval->high / row.interval->low) / 2});
  result.noise = estimate.standard_error * std::sqrt(double(changes.size()));
  result.smallest_change = std::expm1(margin + headroom);
  result.too_noisy = *result.smallest_change > std::max(too_noisy_change, 2 * row.threshold);
  return result;
}

}  // namespace

Calibration calibrate(const Report& self_comparison) {
  Calibration calibration{self_comparison.testbed, self_comparison.revision.current,
                          summarise(self_comparison).rounds};
  for (const Row& row : self_comparison.rows) {
    calibration.benchmarks.push_back(sensitivity_of(row, self_comparison.rows.size()));
  }
  return calibration;
}

}  // namespace benchgate
