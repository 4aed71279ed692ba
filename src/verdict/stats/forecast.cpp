#include "verdict/stats/forecast.hpp"

#include <algorithm>
#include <cmath>

#include "verdict/stats/distributions.hpp"
#include "verdict/stats/robust.hpp"

namespace benchgate::stats {
namespace {

// These constants were chosen with the public histories of AMDGPU.jl, Metal.jl and lsm-tree in view.

/// A median of five is not moved by two spikes, and follows a step after three commits.
constexpr std::size_t baseline_length = 5;
/// Thirty differences show the noise well enough, and older ones may be of other code.
constexpr std::size_t memory_length = 31;
/// The next spike may well beat the record so far.
constexpr double spike_allowance = 1.5;
/// A history of equal values has been rounded, and is not free of noise.
constexpr double least_noise = 0.001;
/// Fewer benchmarks than this cannot tell a disturbed machine from a change in the code.
constexpr std::size_t fewest_benchmarks = 8;
/// The median distance of a value from its baseline in a calm run, in standard deviations.
/// Half of all normal values lie within 0.674 of their mean. The baseline is a median of five, whose own
/// variance of 0.287 widens that by a factor of sqrt(1.287).
constexpr double calm_distance = 0.76;

/// The values of one benchmark that are still remembered.
struct Memory {
  explicit Memory(const Trajectory& trajectory) {
    for (std::size_t commit = trajectory.past.size(); commit-- > 0 && values.size() < memory_length;) {
      if (std::isnan(trajectory.past[commit])) continue;
      values.insert(values.begin(), trajectory.past[commit]);
      commits.insert(commits.begin(), commit);
    }
    noise = std::max(least_noise, neighbour_noise(values));
  }

  double level_before(std::size_t i) const {
    const std::size_t count = std::min(i, baseline_length);
    return median(std::span(values).subspan(i - count, count));
  }

  double level_after(std::size_t i) const {
    return median(std::span(values).subspan(i + 1, std::min(values.size() - i - 1, baseline_length)));
  }

  double baseline() const { return level_before(values.size()); }

  /// How far a value strayed from the levels on both sides of it. A lasting step strays from only one.
  double spike(std::size_t i) const {
    const double after = level_after(i);
    const double before = i > 0 ? level_before(i) : after;
    return values[i] - std::clamp(values[i], std::min(before, after), std::max(before, after));
  }

  std::vector<double> values;
  std::vector<std::size_t> commits;
  double noise = 0;
};

/// How many times rougher than a calm run this one was.
double disturbance(std::span<const double> distances) {
  return distances.size() < fewest_benchmarks ? 1 : std::max(1.0, median(distances) / calm_distance);
}

std::vector<double> past_disturbances(std::span<const Memory> memories, std::size_t commits) {
  std::vector<std::vector<double>> distances(commits);
  for (const Memory& memory : memories) {
    for (std::size_t i = 1; i < memory.values.size(); ++i) {
      distances[memory.commits[i]].push_back(std::abs(memory.values[i] - memory.level_before(i)) /
                                             memory.noise);
    }
  }
  std::vector<double> disturbances(commits);
  std::ranges::transform(distances, disturbances.begin(), disturbance);
  return disturbances;
}

}  // namespace

std::vector<Forecast> forecast(std::span<const Trajectory> trajectories, double alpha) {
  if (trajectories.empty()) return {};
  const std::vector<Memory> memories(trajectories.begin(), trajectories.end());
  const auto disturbed_then = past_disturbances(memories, trajectories.front().past.size());

  std::vector<double> changes(memories.size());
  for (std::size_t b = 0; b < memories.size(); ++b)
    changes[b] = trajectories[b].current - memories[b].baseline();
  const auto disturbance_around = [&](double centre) {
    std::vector<double> distances(memories.size());
    for (std::size_t b = 0; b < memories.size(); ++b) {
      distances[b] = std::abs(changes[b] - centre) / memories[b].noise;
    }
    return disturbance(distances);
  };
  const double disturbed_now = disturbance_around(0);
  // A shift that all benchmarks share may be a real regression, so only the scatter around it is noise.
  const double scatter_now = disturbance_around(median(changes));

  std::vector<Forecast> forecasts;
  forecasts.reserve(memories.size());
  for (const Memory& memory : memories) {
    const auto margin = [&](double level) {
      return critical_t(level, double(memory.values.size() - 1)) * memory.noise * scatter_now;
    };
    std::vector<double> spikes(memory.values.size() - 1);
    for (std::size_t i = 0; i < spikes.size(); ++i) {
      // A spike in a disturbed run says little about a calm one.
      spikes[i] = memory.spike(i) * std::min(1.0, disturbed_now / disturbed_then[memory.commits[i]]);
    }
    std::ranges::sort(spikes);
    const auto unusual = static_cast<std::size_t>(usual_alpha / 2 * double(spikes.size()));
    const double strict = margin(alpha);
    const double usual = margin(usual_alpha);
    const Forecast next{.baseline = memory.baseline(),
                        .above = std::max(strict, spike_allowance * spikes.back()),
                        .below = std::max(strict, -spike_allowance * spikes.front()),
                        .usual_above = std::max(usual, spikes[spikes.size() - 1 - unusual]),
                        .usual_below = std::max(usual, -spikes[unusual])};
    forecasts.push_back(next);
  }
  return forecasts;
}

}  // namespace benchgate::stats
