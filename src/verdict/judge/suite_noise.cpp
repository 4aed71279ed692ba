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

SuiteNoise::SuiteNoise(std::span<const Pairing> pairings, const Works& works) {
  std::map<const Group*, std::vector<double>> noises;
  for (const Pairing& pairing : pairings) {
    const auto& [previous, current] = pairing.observed;
    if (previous == nullptr || current == nullptr) continue;
    const std::vector<double> changes = stats::log_ratios(previous->values, current->values);
    if (changes.size() < 2) continue;
    Group& group = groups_[{pairing.id.metric, current->metric.unit()}];
    group.varies = group.varies || previous->varies() || current->varies();
    if (const auto work = works.find(pairing.id.name); work != works.end() && work->second == Work::same)
      group.untouched.push_back({previous->present().front(), {changes[0], changes[1]}});
    noises[&group].push_back(stats::standard_deviation(changes));
    if (const double distance = distance_of_means(*previous, *current, changes); std::isfinite(distance))
      distances_.push_back(distance);
  }
  std::ranges::sort(distances_);
  for (auto& [key, group] : groups_) {
    std::vector<double>& own = noises[&group];
    std::ranges::sort(own);
    std::ranges::sort(group.untouched, {}, &Untouched::level);
    // Rounded down, so that one wild row never speaks for the rest, nor for itself.
    if (own.size() > 1) group.noise = own[(own.size() - 1) * 3 / 4];
  }
}

const SuiteNoise::Group& SuiteNoise::group_of(const Draft& draft) const {
  static const Group none;
  const auto found = groups_.find({draft.id.metric, draft.evidence.metric.unit()});
  return found == groups_.end() ? none : found->second;
}

double SuiteNoise::shared_noise(const Draft& draft) const {
  return group_of(draft).noise;
}

std::optional<double> SuiteNoise::untouched_noise(const Draft& draft) const {
  constexpr std::ptrdiff_t fewest = 8;
  constexpr std::ptrdiff_t neighbours = 24;
  const std::vector<Untouched>& rows = group_of(draft).untouched;
  if (std::ssize(rows) < fewest) return std::nullopt;
  const std::ptrdiff_t count = std::min(neighbours, std::ssize(rows));
  const auto place =
      std::ranges::lower_bound(rows, *draft.evidence.value.previous, {}, &Untouched::level) - rows.begin();
  const std::ptrdiff_t first = std::clamp(place - count / 2, std::ptrdiff_t{0}, std::ssize(rows) - count);
  // Distances from no change, so that a shift of a whole process counts as noise too.
  std::vector<double> distances;
  for (const Untouched& row : std::span(rows.begin() + first, std::size_t(count))) {
    for (const double change : row.changes) distances.push_back(std::abs(change));
  }
  // A quantile, so that rows with two speeds, or with a real change, do not speak for the rest. Two thirds of
  // normal noise lie within about one standard deviation.
  const auto typical = distances.begin() + 2 * std::ssize(distances) / 3;
  std::ranges::nth_element(distances, typical);
  return *typical;
}

double SuiteNoise::two_speed_share(const Draft& draft, double gap, double assumed) const {
  // Such a row shows its gap in three of four pairs of rounds.
  constexpr double shows_gap = 0.75;
  const std::vector<Untouched>& rows = group_of(draft).untouched;
  const auto wild = std::ranges::count_if(rows, [&](const Untouched& row) {
    return std::max(std::abs(row.changes[0]), std::abs(row.changes[1])) > 0.75 * gap;
  });
  // A few such rows are a poor count of how many there are.
  constexpr std::ptrdiff_t caution = 3;
  const double share = double(caution * wild + 1) / double(rows.size() + 1) / shows_gap;
  return std::min(share, wild > 0 ? 1 : assumed);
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
