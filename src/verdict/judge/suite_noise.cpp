#include "verdict/judge/suite_noise.hpp"

#include <algorithm>
#include <cmath>

#include "verdict/stats/estimate.hpp"
#include "verdict/stats/robust.hpp"
#include "verdict/stats/sequential_test.hpp"

namespace benchgate {
namespace {

double distance_of_means(const Observed& previous, const Observed& current, std::span<const double> changes) {
  const auto total = [](const Observed& side) {
    std::vector<double> means = side.means;
    std::erase_if(means, [](double mean) { return std::isnan(mean); });
    return stats::mean_by_cost(means, side.metric.better == Better::higher);
  };
  const double typical = stats::trimmed_mean(changes, stats::trimming_for(changes.size()));
  return std::abs(std::log(total(current) / total(previous)) - typical);
}

}  // namespace

SuiteNoise::SuiteNoise(std::span<const Pairing> pairings) {
  std::map<const Group*, std::vector<double>> noises;
  for (const Pairing& pairing : pairings) {
    const auto& [previous, current] = pairing.observed;
    if (previous == nullptr || current == nullptr) continue;
    const std::vector<double> changes = stats::log_ratios(previous->values, current->values);
    if (changes.size() < 2) continue;
    Group& group = groups_[{pairing.id.metric, current->metric.unit()}];
    group.varies = group.varies || previous->varies() || current->varies();
    noises[&group].push_back(stats::standard_deviation(changes));
    if (const double distance = distance_of_means(*previous, *current, changes); std::isfinite(distance))
      distances_.push_back(distance);
  }
  std::ranges::sort(distances_);
  for (auto& [key, group] : groups_) {
    std::vector<double>& own = noises[&group];
    std::ranges::sort(own);
    // Rounded down, so that one wild row never speaks for the rest, nor for itself.
    if (own.size() > 1) group.noise = own[(own.size() - 1) * 3 / 4];
  }
}

SuiteNoise::Group SuiteNoise::group_of(const Draft& draft) const {
  const auto found = groups_.find({draft.id.metric, draft.evidence.metric.unit()});
  return found == groups_.end() ? Group{} : found->second;
}

double SuiteNoise::shared_noise(const Draft& draft) const {
  return group_of(draft).noise;
}

std::size_t SuiteNoise::erratic_rows(double distance) const {
  return std::max<std::size_t>(1, distances_.end() - std::ranges::lower_bound(distances_, distance / 2));
}

bool SuiteNoise::is_exact(const Draft& draft, std::size_t processes) const {
  const Evidence& evidence = draft.evidence;
  // Equal values can raise no alarm, so they need less proof.
  return evidence.metric.can_be_exact() && draft.is_constant && !group_of(draft).varies &&
         (processes >= stats::first_look || evidence.value.previous == evidence.value.current);
}

}  // namespace benchgate
