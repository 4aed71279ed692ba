#include "stats/sequential_test.hpp"

#include <algorithm>
#include <cmath>
#include <initializer_list>
#include <vector>

#include "stats/distributions.hpp"
#include "stats/estimate.hpp"

namespace benchgate::stats {
namespace {

/// A wrong "unchanged" raises no alarm, so its interval is not adjusted.
constexpr double unchanged_alpha = 0.05;
/// An undecided benchmark's interval says what it could hide. That raises no alarm either.
constexpr double undecided_alpha = 0.01;

/// Half of the false-alarm rate is spent evenly up to this round. Most changes that can be found are found by
/// then.
constexpr double middle_round = 32;

/// A benchmark goes on for as long as it could hide a change of this size.
const double large_change = std::log1p(0.20);

double share_spent_by(int rounds) {
  return rounds <= middle_round ? rounds / middle_round / 2 : 1 - middle_round / rounds / 2;
}

bool exceeds(double change, double threshold) {
  // A change of exactly the threshold is not beyond it, however it was rounded.
  return std::abs(change) > threshold + 1e-12;
}

/// Whether the benchmark would be decided either way, if later rounds looked like those so far.
bool can_be_decided(const Estimate& estimate, int rounds, const TestSettings& settings) {
  const double change = std::abs(estimate.centre);
  const auto margin_after = [&](double later, double alpha) {
    return std::max(settings.least_margin,
                    critical_t(alpha, later - 1) * estimate.standard_error * std::sqrt(rounds / later));
  };
  // Finding a change is worth twice the rounds that clearing a benchmark is.
  const double most_rounds = std::max(2 * middle_round, double(settings.max_rounds));
  if (change + margin_after(most_rounds / 2, unchanged_alpha) <= settings.threshold) return true;
  return change + estimate.standard_error > settings.threshold &&
         change > margin_after(most_rounds, settings.alpha);
}

/// The estimate without the one round that lies furthest from it. Few rounds are not trimmed yet, but more
/// would be.
Estimate without_outlier(std::span<const double> log_ratios, double centre) {
  std::vector<double> rest(log_ratios.begin(), log_ratios.end());
  if (trimming_for(rest.size()) > 0 || rest.size() < 3) return paired_change(rest);
  rest.erase(std::ranges::max_element(rest, {}, [&](double ratio) { return std::abs(ratio - centre); }));
  return paired_change(rest);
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

Look take_look(std::span<const double> log_ratios, int rounds, bool is_last, const TestSettings& settings) {
  const Estimate estimate = paired_change(log_ratios);
  const double change = estimate.centre;
  const auto margin_at = [&](double alpha) {
    return settings.is_exact ? 0 : std::max(estimate.margin(alpha), settings.least_margin);
  };
  const auto shows_change = [&](double margin) {
    return std::abs(change) > margin && exceeds(change, settings.threshold);
  };

  if (const double margin = margin_at(unchanged_alpha);
      !exceeds(std::abs(change) + margin, settings.threshold))
    return {Look::Decision::unchanged, change, margin, unchanged_alpha};

  const double alpha = settings.alpha * share_of_look(rounds, is_last);
  const double plain = margin_at(alpha);
  const double guarded =
      settings.is_exact ? 0
                        : std::max(plain, two_speed_margin(log_ratios.size(), alpha, settings.benchmarks));
  if (shows_change(guarded)) {
    return {.decision = Look::Decision::changed,
            .change = change,
            .margin = guarded,
            .alpha = alpha,
            .needs_more_rounds = !settings.is_exact && rounds < fewest_for_a_change};
  }

  Look look{.change = change,
            .margin = margin_at(undecided_alpha),
            .alpha = undecided_alpha,
            .lacks_rounds = shows_change(plain)};
  look.needs_more_rounds = rounds < fewest_for_a_change || look.lacks_rounds ||
                           std::abs(change) + look.margin > std::max(large_change, settings.threshold) ||
                           can_be_decided(estimate, rounds, settings) ||
                           can_be_decided(without_outlier(log_ratios, change), rounds - 1, settings);
  // An interval must never show a change that the verdict does not.
  if (shows_change(look.margin)) {
    look.margin = guarded;
    look.alpha = alpha;
  }
  return look;
}

}  // namespace benchgate::stats
