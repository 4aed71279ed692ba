#include "verdict/stats/sequential_test.hpp"

#include <algorithm>
#include <cmath>
#include <initializer_list>
#include <vector>

#include "verdict/stats/distributions.hpp"
#include "verdict/stats/estimate.hpp"
#include "verdict/stats/robust.hpp"

namespace benchgate::stats {
namespace {

/// A wrong "unchanged" raises no alarm, so its interval is not adjusted.
constexpr double unchanged_alpha = 0.05;

/// Half of the false-alarm rate is spent evenly up to this round. Most changes that can be found are found by
/// then.
constexpr double middle_round = 32;

/// The default of `max_rounds`. A lower limit does not make a benchmark hopeless sooner.
constexpr int usual_limit = 64;
/// An undecided row with a narrow interval does little harm, so clearing one is worth fewer rounds than
/// finding a change. These are the looks at about a quarter and a half of that limit.
constexpr int soon = 15;
constexpr int eventually = 32;

double share_spent_by(int rounds) {
  return rounds <= middle_round ? rounds / middle_round / 2 : 1 - middle_round / rounds / 2;
}

bool exceeds(double change, double threshold) {
  // A change of exactly the threshold is not beyond it, however it was rounded.
  return std::abs(change) > threshold + 1e-12;
}

/// What the margin would be after `later` rounds, if they looked like those so far.
double margin_after(double later, double alpha, const Estimate& estimate, int rounds,
                    const TestSettings& settings) {
  return std::max(settings.least_margin,
                  critical_t(alpha, later - 1) * estimate.standard_error * std::sqrt(rounds / later));
}

bool may_show_change(const Estimate& estimate, int rounds, const TestSettings& settings) {
  const double change = std::abs(estimate.centre);
  return change + estimate.standard_error > settings.threshold &&
         change > margin_after(std::max(usual_limit, settings.max_rounds), settings.alpha, estimate, rounds,
                               settings);
}

/// A user who raises the limit on rounds gets more patience in proportion.
bool may_be_cleared_by(int round, const Estimate& estimate, int rounds, const TestSettings& settings) {
  const double later = round * std::max(1.0, double(settings.max_rounds) / usual_limit);
  return rounds < later &&
         std::abs(estimate.centre) + margin_after(later, unchanged_alpha, estimate, rounds, settings) <=
             settings.threshold;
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
  const Estimate pessimistic = pessimistic_change(log_ratios, settings.others_noise);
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
  // A few rounds say so little about the noise that their own interval can miss a tenfold change. The
  // pessimistic one finds a large change at any count of rounds, so that more evidence never finds less.
  const double assumed =
      std::max({pessimistic.margin(alpha), settings.least_margin, std::log1p(widest_speed_gap)});
  const double plain = std::min(log_ratios.size() < first_look && !settings.is_exact
                                    ? std::max(margin_at(alpha), pessimistic.margin(alpha))
                                    : margin_at(alpha),
                                assumed);
  const double guarded =
      settings.is_exact ? 0
                        : std::max(plain, two_speed_margin(log_ratios.size(), alpha, settings.benchmarks));
  if (shows_change(guarded)) {
    return {.decision = Look::Decision::changed,
            .change = change,
            .margin = guarded,
            .alpha = alpha,
            .need = !settings.is_exact && rounds < fewest_for_a_change ? Need::decide : Need::none};
  }

  Look look{.change = change,
            .margin = margin_at(undecided_alpha),
            .alpha = undecided_alpha,
            .lacks_rounds = shows_change(plain)};
  const Estimate calmer = without_outlier(log_ratios, change);
  // Part of a small estimated change is noise, which more rounds would take away.
  Estimate hopeful = calmer;
  hopeful.centre = std::max(0.0, std::abs(calmer.centre) - calmer.standard_error);
  const bool could_hide_much =
      (settings.lower_is_better ? change : -change) + look.margin > settings.large_slowdown;
  if (rounds < fewest_for_a_change || look.lacks_rounds || may_show_change(estimate, rounds, settings) ||
      may_show_change(calmer, rounds - 1, settings)) {
    look.need = Need::decide;
  } else if (could_hide_much) {
    look.need = Need::bound;
  } else if (may_be_cleared_by(soon, estimate, rounds, settings)) {
    look.need = Need::clear_soon;
  } else if (may_be_cleared_by(eventually, hopeful, rounds, settings)) {
    look.need = Need::clear_slowly;
  }
  // An interval must never show a change that the verdict does not.
  if (shows_change(look.margin)) {
    look.margin = guarded;
    look.alpha = alpha;
  }
  return look;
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
