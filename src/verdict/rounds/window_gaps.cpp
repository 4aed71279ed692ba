#include "verdict/rounds/window_gaps.hpp"

#include <algorithm>
#include <cmath>
#include <optional>

#include "verdict/stats/robust.hpp"

namespace benchgate {
namespace {

/// Normal noise goes so far in one of 370 windows, and in two windows running hardly ever.
constexpr double telling_deviations = 3;
/// One process a side often differs by less than this from the next, however quiet a few rounds were.
constexpr double least_gap = 0.05;
/// With this factor, a third of a short sample is something that a longer one spreads out.
constexpr double least_dilution = 1.5;
/// Fewer benchmarks cannot show that the whole machine has changed its speed.
constexpr std::size_t fewest_for_drift = 5;

struct Spread {
  double centre = 0;
  double deviation = 0;
};

/// From medians, since a cost that comes now and then also falls into a short round now and then.
Spread spread_of(std::vector<double> values) {
  constexpr double normal_median_deviation = 0.6745;
  const double centre = stats::median(values);
  for (double& value : values) value = std::abs(value - centre);
  // A few values lie closer to their own median than one more would.
  const auto count = double(values.size());
  return {centre, stats::median(values) / normal_median_deviation * (count + 1.5) / count};
}

/// A window against the short rounds. All are logarithms of plain means, and more is worse.
struct WindowShift {
  const Pairing* pairing = nullptr;
  double change = 0;
  double change_noise = 0;
  /// Of the side that gained less from the window.
  double level = 0;
  double level_noise = 0;
};

std::optional<WindowShift> shift_of(const Pairing& pairing, const Sides<const Observed*>& window) {
  const auto cost = [&](double mean) {
    return pairing.observed.previous->metric.towards_worse(std::log(mean));
  };
  const auto& [previous, current] = pairing.observed;
  Sides<std::vector<double>> levels;
  std::vector<double> changes;
  for (std::size_t round = 0; round < std::min(previous->means.size(), current->means.size()); ++round) {
    const double change = cost(current->means[round]) - cost(previous->means[round]);
    if (!std::isfinite(change)) continue;
    changes.push_back(change);
    for (const Side side : both_sides) levels[side].push_back(cost(pairing.observed[side]->means[round]));
  }
  if (changes.empty() || window.previous->means.empty() || window.current->means.empty()) return std::nullopt;
  const Sides<double> longer{cost(window.previous->means.back()), cost(window.current->means.back())};
  if (!std::isfinite(longer.current - longer.previous)) return std::nullopt;
  const Spread change = spread_of(changes);
  const Sides<Spread> level{spread_of(levels.previous), spread_of(levels.current)};
  return WindowShift{&pairing, longer.current - longer.previous - change.centre, change.deviation,
                     std::max(longer.previous - level.previous.centre, longer.current - level.current.centre),
                     std::max(level.previous.deviation, level.current.deviation)};
}

double median_of(std::span<const WindowShift> shifts, double WindowShift::* figure) {
  std::vector<double> values;
  values.reserve(shifts.size());
  for (const WindowShift& shift : shifts) values.push_back(shift.*figure);
  return stats::median(values);
}

}  // namespace

std::map<BenchmarkId, WindowGap> find_window_gaps(std::span<const Pairing> pairings,
                                                  const Sides<ResultSet>& window, const Policy& policy) {
  const Sides<Observations> seen{Observations({&window.previous, 1}), Observations({&window.current, 1})};
  std::map<BenchmarkId, WindowGap> gaps;
  std::vector<WindowShift> shifts;
  for (const Pairing& pairing : pairings) {
    BenchmarkId earlier = pairing.id;
    if (!pairing.previous_name.empty()) earlier.name = pairing.previous_name;
    const auto previous = seen.previous.benchmarks().find(earlier);
    const auto current = seen.current.benchmarks().find(pairing.id);
    if (previous == seen.previous.benchmarks().end() || current == seen.current.benchmarks().end()) continue;
    if (current->second.status == Status::failed && previous->second.status == Status::ok)
      gaps[pairing.id] = WindowGap::failed;
    if (const auto shift = shift_of(pairing, {&previous->second, &current->second})) shifts.push_back(*shift);
  }
  if (shifts.empty()) return gaps;

  // A few rounds can agree by luck, so no benchmark counts as quieter than most.
  const double change_noise = median_of(shifts, &WindowShift::change_noise);
  const double level_noise = median_of(shifts, &WindowShift::level_noise);
  // It is limited, since every benchmark of a suite may have the same set-up.
  const double drift = shifts.size() < fewest_for_drift ? 0
                                                        : std::clamp(median_of(shifts, &WindowShift::level),
                                                                     -std::log(least_dilution), 0.0);
  for (const WindowShift& shift : shifts) {
    const BenchmarkId& id = shift.pairing->id;
    if (drift - shift.level >
        std::max(std::log(least_dilution), telling_deviations * std::max(shift.level_noise, level_noise))) {
      gaps[id] = WindowGap::diluted;
    } else if (std::abs(shift.change) >
               std::max(std::log1p(std::max(least_gap, policy.gate_for(id).threshold)),
                        telling_deviations * std::max(shift.change_noise, change_noise))) {
      gaps[id] = shift.change > 0 ? WindowGap::worse : WindowGap::better;
    }
  }
  return gaps;
}

}  // namespace benchgate
