#include "verdict/stats/sequential_test.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <initializer_list>

#include "verdict/stats/distributions.hpp"
#include "verdict/stats/robust.hpp"

namespace benchgate::stats {
namespace {

/// Half of the false-alarm rate is spent evenly up to this round. Most changes that can be found are found by
/// then.
constexpr double middle_round = 32;

double share_spent_by(int rounds) {
  return rounds <= middle_round ? rounds / middle_round / 2 : 1 - middle_round / rounds / 2;
}

}  // namespace

bool is_look(int rounds) {
  for (const int look : {first_look, 6, 8, 11, 15, 20, 26}) {
    if (rounds == look) return true;
  }
  int look = 32;
  while (look < rounds) look += look / 4;
  return rounds == look;
}

double share_of_look(int rounds, bool is_last) {
  int earlier = rounds - 1;
  while (earlier > 0 && !is_look(earlier)) --earlier;
  return (is_last ? 1 : share_spent_by(rounds)) - share_spent_by(earlier);
}

double share_of_touched_look(int rounds) {
  // Most of it goes to the first, where a clear change ends the suite's dearest rounds.
  constexpr std::array<std::pair<int, double>, 5> shares{
      {{first_touched_look, 0.5}, {6, 0.15}, {8, 0.15}, {11, 0.12}, {15, 0.08}}};
  const auto* const look = std::ranges::find(shares, rounds, &std::pair<int, double>::first);
  return look == shares.end() ? 0 : look->second;
}

Margins margins_of(const Estimate& estimate, std::size_t rounds, const TestSettings& settings) {
  if (settings.is_exact) return {};
  const Estimate pessimistic = with_assumed_noise(estimate, rounds, settings.shared_noise);
  const auto margin_at = [&](double alpha) {
    return std::max((rounds < first_look ? pessimistic : estimate).margin(alpha), settings.least_margin);
  };
  // A few rounds say so little about the noise that their own interval can miss a tenfold change. The
  // pessimistic one finds a large change at any count of rounds, so that more evidence never finds less.
  const double for_large_change = std::max(
      {pessimistic.margin(settings.look_alpha), settings.least_margin, std::log1p(widest_speed_gap)});
  const double assumed_share = assumed_two_speed_share(settings.benchmarks);
  const double share = settings.two_speed_share.value_or(assumed_share);
  // A suspicion is one-sided.
  const double suspicion_alpha = 2 * settings.alpha;
  return {
      .confirming = std::min(margin_at(settings.look_alpha), for_large_change),
      .clearing = margin_at(unchanged_alpha),
      .plausible = margin_at(undecided_alpha),
      .luck = two_speed_margin(rounds, settings.look_alpha, share,
                               settings.is_constant ? settings.shared_noise : 0),
      .noise = std::max(critical_z(suspicion_alpha) * pooled_error(estimate, rounds, settings.shared_noise),
                        two_speed_margin(rounds, suspicion_alpha, assumed_share))};
}

bool rounds_disagree(std::span<const double> whole, std::span<const double> narrowed, double threshold) {
  if (whole.size() < 2 || narrowed.size() < 2) return false;
  const auto squares = [](std::span<const double> values) {
    return std::pow(standard_deviation(values), 2) * double(values.size() - 1);
  };
  const auto degrees = double(whole.size() + narrowed.size() - 2);
  const Estimate gap{mean(whole) - mean(narrowed),
                     std::sqrt((squares(whole) + squares(narrowed)) / degrees *
                               (1 / double(whole.size()) + 1 / double(narrowed.size()))),
                     degrees};
  // A false alarm here costs whole rounds. A huge gap is worth that on weaker evidence than a small one.
  constexpr double huge_gap = 0.5;
  const double size = std::abs(gap.centre);
  return size > 2 * threshold && size > gap.margin(size > huge_gap ? 0.05 : 0.001);
}

}  // namespace benchgate::stats
