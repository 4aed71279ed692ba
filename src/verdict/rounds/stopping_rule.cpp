#include "verdict/rounds/stopping_rule.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "verdict/judge/decide.hpp"
#include "verdict/stats/distributions.hpp"

namespace benchgate {
namespace {

/// The default of `max_rounds`. A lower limit does not make a benchmark hopeless sooner.
constexpr int usual_limit = 64;
/// An undecided row with a narrow interval does little harm, so clearing one is worth fewer rounds than
/// finding a change. These are the looks at about a quarter and a half of that limit.
constexpr int soon = 15;
constexpr int eventually = 32;

/// Enough rounds to tell whether a failure in every other round is the current side's doing.
constexpr int rounds_for_failures = 20;

/// The budget is a limit, and people wait for the verdict. Rounds that can no longer change it get this part
/// of the budget after the first look, which is 40 s of the default.
constexpr double clearing_share = 1.0 / 15;

/// What the margin would be after `later` rounds, if they looked like those so far.
double margin_after(double later, double alpha, const stats::Estimate& estimate, int rounds,
                    const Draft& draft) {
  return std::max(draft.tick_margin,
                  stats::critical_t(alpha, later - 1) * estimate.standard_error * std::sqrt(rounds / later));
}

/// More rounds cannot narrow an interval that is one tick of the clock wide.
bool can_narrow_interval(const Draft& draft, const Outlook& outlook) {
  return outlook.estimate.margin(stats::undecided_alpha) > draft.tick_margin;
}

/// Whether it is still open on which side of `fail_at` a regression lies.
bool straddles_fail_at(const Draft& draft) {
  const Metric& metric = draft.evidence.metric;
  const Bounds bounds = draft.evidence.plausible.value();
  const double line = std::log1p(draft.gate.fail_at);
  return draft.gate.enabled && draft.gate.fail_at > draft.gate.threshold &&
         (metric.towards_worse(bounds.low) > line) != (metric.towards_worse(bounds.high) > line);
}

}  // namespace

bool Standing::is_at_look() const {
  return stats::is_look(rounds) || (work > Work::same && stats::share_of_touched_look(rounds) > 0);
}

bool StoppingRule::wants_look(const Standing& standing, int suite_rounds) const {
  // The look at the limit is the last one, which is taken when the suite is concluded.
  const bool shares_noise = standing.work == Work::same && standing.rounds >= stats::first_shared_look;
  return retires_ && suite_rounds < max_rounds_ &&
         (shares_noise || standing.is_at_look() || standing.need == Need::rule_out_large_slowdown);
}

bool StoppingRule::accepts_look(const Standing& found) {
  // Stopping without a verdict spends none of the false-alarm rate, so it need not wait for a planned look.
  if (found.work == Work::same && (found.row->verdict == Verdict::unchanged || found.row->is_undecided()))
    return true;
  return found.is_at_look() || (found.need < Need::rule_out_large_slowdown && found.row->is_undecided());
}

double StoppingRule::horizon() const {
  return std::max(usual_limit, max_rounds_);
}

Need StoppingRule::need_of(const Row& row, const Draft& draft, const std::optional<Outlook>& outlook,
                           const Standing& standing) const {
  const int rounds = standing.rounds;
  const bool is_early =
      rounds < (standing.work > Work::same ? stats::first_touched_look : stats::fewest_for_a_change);
  if (!outlook) return row.unresolved && is_early ? Need::decide : Need::none;
  // Such a row never holds a suite back, unless it is about to show a change.
  if (row.is_detail)
    return is_early && row.is_undecided() && beyond(*row.ratio, std::max(row.threshold, noticeable_change))
               ? Need::decide
               : Need::none;
  const bool fails_on_one_side =
      (draft.failures.current > 0 && draft.failures.previous == 0) || draft.stalls > 0;
  if (fails_on_one_side && rounds < rounds_for_failures) return Need::decide;
  if (row.reason == Reason::same_work && (outlook->shared || rounds >= stats::first_look))
    return std::max(need_of_untouched(row, draft, *outlook, rounds),
                    need_for_uneven_cost(draft, *outlook, rounds));
  if (rounds < stats::first_look && row.verdict != Verdict::unchanged) return Need::decide;
  if (row.verdict == Verdict::inconclusive && row.reason == Reason::launch_bound) {
    // Only a sign of a large change earns it more rounds. Among dozens of such rows, noise alone gives a few
    // a weak sign, so that counts only until a change could have been confirmed.
    const double change = std::abs(outlook->estimate.centre);
    const double least = is_early ? std::log1p(row.threshold) : std::numbers::ln2;
    return row.suspected || change > std::max(least, 2 * outlook->estimate.standard_error) ? Need::decide
                                                                                           : Need::none;
  }
  const bool is_only_noisy = standing.work == Work::same && row.is_undecided() && row.reason == Reason::none;
  if (is_early && row.verdict != Verdict::unchanged && !is_only_noisy) return Need::decide;
  if (row.verdict == Verdict::regressed && straddles_fail_at(draft) && can_narrow_interval(draft, *outlook))
    return Need::rule_out_large_slowdown;
  if (row.breaks_gate()) return Need::none;
  return std::max(row.is_undecided() ? need_of_undecided(row, draft, *outlook, rounds) : Need::none,
                  need_for_uneven_cost(draft, *outlook, rounds));
}

Need StoppingRule::need_of_undecided(const Row& row, const Draft& draft, const Outlook& outlook,
                                     int rounds) const {
  const double threshold = std::log1p(row.threshold);
  const auto may_show_change = [&](const stats::Estimate& estimate, int from_rounds) {
    const double change = std::abs(estimate.centre);
    return change + estimate.standard_error > threshold &&
           change > margin_after(horizon(), outlook.alpha, estimate, from_rounds, draft);
  };
  const bool is_mere_noise =
      draft.evidence.has_same_work && std::abs(outlook.estimate.centre) < 2 * outlook.estimate.standard_error;
  if (row.reason == Reason::too_few_rounds ||
      (!is_mere_noise &&
       (may_show_change(outlook.estimate, rounds) || may_show_change(outlook.outlier_free, rounds - 1))))
    return Need::decide;
  if (row.unresolved && can_narrow_interval(draft, outlook)) return Need::rule_out_large_slowdown;

  return need_to_clear(row, draft, outlook.estimate, outlook.outlier_free, rounds);
}

Need StoppingRule::need_of_untouched(const Row& row, const Draft& draft, const Outlook& outlook,
                                     int rounds) const {
  const auto may_have_changed = [&](const stats::Estimate& guess) {
    const auto could_be_confirmed = [&](double change, double by_round) {
      return change > margin_after(by_round, outlook.alpha, guess, rounds, draft);
    };
    // Few such rows change, so a sign of that must stand out from the noise of all the others.
    const double size = std::abs(guess.centre);
    if (size > std::max(std::log1p(row.threshold), 2 * guess.standard_error) &&
        could_be_confirmed(size, horizon()))
      return true;
    // At the default threshold this is 5%.
    const double slowdown = std::log1p(row.threshold + 0.03);
    return row.metric.towards_worse(guess.centre) + guess.margin(stats::unchanged_alpha) > slowdown &&
           could_be_confirmed(slowdown, eventually);
  };
  const stats::Estimate estimate = outlook.shared.value_or(outlook.estimate);
  // More rounds would trim a wild one, which may hide a slowdown now.
  const bool has_wild_round = outlook.outlier_free.standard_error < estimate.standard_error / 1.5;
  if (may_have_changed(estimate) || (has_wild_round && may_have_changed(outlook.outlier_free)))
    return Need::decide;
  return need_to_clear(row, draft, estimate, estimate, rounds);
}

Need StoppingRule::need_to_clear(const Row& row, const Draft& draft, const stats::Estimate& estimate,
                                 stats::Estimate optimistic, int rounds) const {
  const auto may_be_cleared_by = [&](int round, const stats::Estimate& guess) {
    // A user who raises the limit on rounds gets more patience in proportion.
    const double later = round * horizon() / usual_limit;
    return rounds < later &&
           std::abs(guess.centre) + margin_after(later, stats::unchanged_alpha, guess, rounds, draft) <=
               std::log1p(row.threshold);
  };
  if (may_be_cleared_by(soon, estimate)) return Need::clear_soon;
  // Part of a small estimated change is noise, which more rounds would take away.
  optimistic.centre = std::max(0.0, std::abs(optimistic.centre) - optimistic.standard_error);
  return may_be_cleared_by(eventually, optimistic) ? Need::clear_slowly : Need::none;
}

Need StoppingRule::need_for_uneven_cost(const Draft& draft, const Outlook& outlook, int rounds) const {
  const auto& cost = outlook.uneven_cost;
  if (!cost || cost->size < 0 || cost->total <= std::log1p(draft.gate.threshold)) return Need::none;
  if (draft.evidence.doubt == Reason::stray_cost) return Need::rule_out_large_slowdown;
  // Would it stand out by the horizon, if it kept coming as often? One slow process does until round 11.
  if (cost->strength * std::sqrt(horizon() / rounds) < cost->needed_strength) return Need::none;
  const bool is_pressing =
      cost->size > std::log1p(noticeable_change) || cost->strength >= cost->needed_strength;
  return is_pressing ? Need::decide : Need::clear_soon;
}

bool StoppingRule::wants_round(const Standings& standings, int suite_rounds, Seconds since_first_look,
                               Seconds next_wait, double least_change) const {
  if (suite_rounds == 0) return true;
  const auto count = [&](auto test) {
    return static_cast<std::size_t>(
        std::ranges::count_if(standings, [&](const auto& entry) { return test(entry.second); }));
  };
  const auto any_needs = [&](Need least) {
    return count([&](const Standing& one) { return one.need >= least; }) > 0;
  };
  const auto with_verdict = [&](Verdict verdict) {
    return count([&](const Standing& one) { return one.row && one.row->verdict == verdict; });
  };
  const std::size_t open = count([](const Standing& one) { return one.is_open(); });
  if (open == 0 || suite_rounds >= max_rounds_) return false;
  // Once a gated row has regressed for good there will be no pass, so nothing can hide behind one.
  const bool has_regressed =
      count([](const Standing& one) {
        return !one.is_open() && one.row && one.row->gated && one.row->verdict == Verdict::regressed;
      }) > 0;
  // Starting more processes can take as long as all the rounds so far, which only the verdict or a noticeable
  // change is worth.
  if (next_wait > clearing_share * budget_ / 4 && suite_rounds >= stats::fewest_for_a_change - 1)
    least_change = noticeable_change;
  const bool is_dear = least_change > 0;
  const auto may_be_noticeable = [&](const Standing& one) {
    if (!one.row || !one.row->ratio || one.row->looks_changed) return true;
    const bool is_gain = one.row->worsening() < 1.0;
    return one.row->reason != Reason::launch_bound &&
           beyond(*one.row->ratio, is_gain ? noticeable_change : least_change);
  };
  if (count([&](const Standing& one) {
        return one.need == Need::decide && (!is_dear || !has_regressed || may_be_noticeable(one));
      }) > 0)
    return true;
  if (any_needs(Need::rule_out_large_slowdown) && !has_regressed) return true;
  // Otherwise the report would be incomplete, with time still left to complete it.
  if (2 * count([](const Standing& one) { return one.row && one.row->is_too_noisy(); }) > standings.size() &&
      with_verdict(Verdict::regressed) == 0)
    return true;
  // Starting a process costs as much for two benchmarks as for twenty, so a few slow ones must not double a
  // run.
  const bool are_many = open >= 3 && 10 * open > standings.size();
  return !is_dear && since_first_look < clearing_share * budget_ && (are_many || any_needs(Need::clear_soon));
}

}  // namespace benchgate
