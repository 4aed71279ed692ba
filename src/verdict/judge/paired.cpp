#include "verdict/judge/paired.hpp"

#include <algorithm>
#include <cmath>

#include "verdict/judge/bare_numbers.hpp"
#include "verdict/judge/decide.hpp"
#include "verdict/stats/robust.hpp"

namespace benchgate {
namespace {

/// Of each round that has both values.
std::vector<double> round_levels(const Draft& draft) {
  std::vector<double> levels;
  for (std::size_t round = 0; round < draft.samples.current.size(); ++round) {
    const double level = std::sqrt(draft.samples.previous[round] * draft.samples.current[round]);
    if (!std::isnan(level)) levels.push_back(level);
  }
  return levels;
}

Sides<double> around_level(double level, double change) {
  return {level * std::exp(-change / 2), level * std::exp(change / 2)};
}

/// Puts the two values around their common level, so that their ratio is the paired estimate.
void centre_values(Evidence& evidence, std::span<const double> levels, double change) {
  // Constant results are shown exactly as they were reported.
  if (std::ranges::min(levels) == std::ranges::max(levels) &&
      std::abs(std::log(evidence.ratio()) - change) < 1e-12)
    return;
  const auto [previous, current] =
      around_level(stats::trimmed_mean(levels, stats::trimming_for(levels.size())), change);
  evidence.value = {previous, current};
}

/// The rounds without the one that lies furthest from their mean, unless they are trimmed anyway.
struct OutlierFree {
  OutlierFree(std::vector<double> changes, double shared_noise) {
    if (stats::trimming_for(changes.size()) == 0 && changes.size() >= 3) {
      const double centre = stats::mean(changes);
      const auto furthest =
          std::ranges::max_element(changes, {}, [&](double change) { return std::abs(change - centre); });
      const double dropped = *furthest;
      changes.erase(furthest);
      const double noise =
          std::max({stats::standard_deviation(changes), shared_noise, stats::least_assumed_noise});
      // Normal noise goes so far in fewer than one round in ten thousand.
      constexpr double outlying_deviations = 4;
      dropped_an_outlier = std::abs(dropped - stats::mean(changes)) > outlying_deviations * noise;
    }
    estimate = stats::trimmed_estimate(changes);
    rounds = changes.size();
  }

  stats::Estimate estimate;
  std::size_t rounds = 0;
  /// The dropped round was far from the rest, and not just the furthest.
  bool dropped_an_outlier = false;
};

void set_round_bounds(Evidence& evidence, const stats::Estimate& estimate, std::size_t rounds,
                      const stats::TestSettings& settings) {
  const stats::Margins margins = stats::margins_of(estimate, rounds, settings);
  const double change = estimate.centre;
  const bool may_be_luck = std::abs(change) <= margins.luck;
  evidence.confirming =
      Bounds::around(change, may_be_luck ? margins.confirming : std::max(margins.confirming, margins.luck),
                     settings.look_alpha);
  // A touched row stops early, so its interval gives up a little confidence and stays worth reading.
  if (settings.two_speed_share && !may_be_luck && margins.luck > 0)
    evidence.confirming =
        Bounds::around(change, margins.confirming, settings.look_alpha + stats::chance_of_one_way(rounds));
  evidence.clearing = Bounds::around(change, margins.clearing, stats::unchanged_alpha);
  evidence.plausible = Bounds::around(change, margins.plausible, stats::undecided_alpha);
  evidence.objection = may_be_luck ? Reason::too_few_rounds : Reason::none;
  evidence.is_beyond_noise = evidence.metric.towards_worse(change) > margins.noise;
}

UntrimmedValues untrimmed_rounds(const Draft& draft, Sides<double> typical) {
  UntrimmedValues untrimmed{.typical = typical, .are_paired = true};
  for (std::size_t round = 0; round < draft.samples.current.size(); ++round) {
    if (std::isnan(draft.samples.previous[round] * draft.samples.current[round])) continue;
    for (const Side side : both_sides) untrimmed.values[side].push_back(draft.means[side][round]);
  }
  return untrimmed;
}

/// One value a side says nothing about the noise, so it may show a large change but can rule none out.
void weigh_single_values(Draft& draft) {
  Evidence& evidence = draft.evidence;
  evidence.can_clear = false;
  evidence.is_beyond_noise = std::abs(std::log(evidence.ratio())) > std::log1p(stats::widest_speed_gap);
  if (!evidence.is_beyond_noise) evidence.objection = Reason::too_few_rounds;
}

/// The shared noise can clear a row. It never confirms a change, so it raises no false alarm.
void narrow_bounds(Draft& draft, const stats::Estimate& shared) {
  const auto narrow = [&](std::optional<Bounds>& bounds) {
    const double margin = std::max(shared.margin(bounds.value().alpha), draft.tick_margin);
    if (2 * margin < bounds->high - bounds->low)
      bounds = Bounds::around(shared.centre, margin, bounds->alpha);
  };
  narrow(draft.evidence.clearing);
  narrow(draft.evidence.plausible);
}

/// Whether each of benchgate's own clocks sees little of the gain that the script reports, and rules out most
/// of it. They do not time quite what it does, so they need not see it all.
bool own_clocks_deny(const Pairing& pairing, const Evidence& evidence) {
  const auto& [previous, current] = pairing.observed;
  const double gain = -evidence.metric.towards_worse(std::log(evidence.ratio()));
  const std::size_t clocks = std::min(previous->own_clocks.size(), current->own_clocks.size());
  for (std::size_t clock = 0; clock < clocks; ++clock) {
    const std::vector<double> changes =
        stats::log_ratios(previous->own_clocks[clock], current->own_clocks[clock]);
    if (changes.size() < 2) return false;
    const stats::Estimate own = stats::paired_change(changes);
    if (-own.centre >= gain / 3 || own.margin(stats::unchanged_alpha) - own.centre >= 0.75 * gain)
      return false;
    // The next clock adds the launching, which the script's timer cannot have included.
    if (evidence.metric.is_time() && *evidence.value.previous < 1.1e9 * previous->own_clocks[clock].back())
      break;
  }
  return clocks > 0 && gain > 0;
}

}  // namespace

std::optional<Outlook> weigh_rounds(Draft& draft, const Pairing& pairing, const SuiteNoise& noise,
                                    const Look& look) {
  Evidence& evidence = draft.evidence;
  const double rate = stats::false_alarm_rate * look.share;
  const double alpha = rate * (look.touched > 0 ? 1 - stats::touched_share : 1) / double(look.benchmarks);
  const double touched_alpha =
      look.work > Work::same
          ? rate * stats::touched_share * stats::share_of_touched_look(look.rounds) / double(look.touched)
          : 0;
  const bool is_planned = look.is_last || stats::is_look(look.rounds);
  evidence.has_same_work = look.work == Work::same;
  if (evidence.refusal == Reason::none) evidence.refusal = refusal_for(look.work);
  if (evidence.refusal == Reason::none && own_clocks_deny(pairing, evidence))
    evidence.refusal = Reason::gain_not_seen;
  if (look.rounds < 2) {
    weigh_bare_numbers(draft);
    weigh_single_values(draft);
    weigh_uneven_calls(draft, pairing, look.share / double(look.benchmarks));
    return std::nullopt;
  }
  const std::size_t length = std::max(draft.samples.previous.size(), draft.samples.current.size());
  for (const Side side : both_sides) draft.samples[side].resize(length, std::nan(""));
  const std::vector<double> changes = stats::log_ratios(draft.samples.previous, draft.samples.current);
  if (changes.size() < 2) {
    weigh_single_values(draft);
    evidence.has_ratio = false;
    evidence.remark = Reason::too_few_pairs;
    return std::nullopt;
  }

  const stats::Estimate estimate = stats::trimmed_estimate(changes);
  const stats::TestSettings settings{
      .alpha = alpha,
      .look_alpha =
          touched_alpha +
          (touched_alpha > 0 && !is_planned ? 0 : alpha * stats::share_of_look(look.rounds, look.is_last)),
      .benchmarks = look.benchmarks,
      .two_speed_share = look.work > Work::same ? std::optional(noise.two_speed_share(
                                                      draft, std::abs(estimate.centre),
                                                      stats::assumed_two_speed_share(look.benchmarks)))
                                                : std::nullopt,
      .least_margin = draft.tick_margin,
      .shared_noise = noise.shared_noise(draft),
      .is_constant = draft.is_constant,
      .is_exact = noise.is_exact(draft, changes.size())};
  const OutlierFree rest(changes, settings.shared_noise);
  const std::vector<double> levels = round_levels(draft);
  centre_values(evidence, levels, estimate.centre);
  set_round_bounds(evidence, estimate, changes.size(), settings);

  // One wild round widens the interval, but must not hide a large slowdown that all the others show.
  const double rest_worsening = evidence.metric.towards_worse(rest.estimate.centre);
  if (rest.dropped_an_outlier && !evidence.confirming->excludes_zero() &&
      rest_worsening > std::max(std::log1p(draft.gate.bound()),
                                stats::margins_of(rest.estimate, rest.rounds, settings).noise)) {
    evidence.is_beyond_noise = true;
    if (rest_worsening > evidence.metric.towards_worse(estimate.centre))
      centre_values(evidence, levels, rest.estimate.centre);
  }

  Outlook outlook{stats::with_enough_degrees(estimate, changes.size()),
                  stats::with_enough_degrees(rest.estimate, rest.rounds), alpha};
  // The host is slow now and then on both sides.
  if (evidence.is_launch_bound) return outlook;
  if (const auto shared = look.work == Work::same ? noise.untouched_noise(draft) : std::nullopt)
    outlook.shared = stats::with_neighbours_noise(estimate, changes.size(), *shared);
  if (outlook.shared) narrow_bounds(draft, *outlook.shared);
  const double typical = (rest.dropped_an_outlier ? rest.estimate : estimate).centre;
  outlook.uneven_cost = weigh_uneven_cost(
      draft, untrimmed_rounds(draft, around_level(stats::median(levels), typical)),
      [&](double size) { return look.share / double(noise.erratic_rows(size)); },
      [&](const stats::Estimate& total) { set_round_bounds(evidence, total, changes.size(), settings); });
  return outlook;
}

}  // namespace benchgate
