#include "verdict/judge/uneven_cost.hpp"

#include <algorithm>
#include <cmath>

#include "core/util/units.hpp"
#include "verdict/stats/distributions.hpp"
#include "verdict/stats/robust.hpp"
#include "verdict/stats/sequential_test.hpp"

namespace benchgate {
namespace {

/// The share of reports in which stray pauses may pass for an uneven cost, in either direction. That alone
/// raises no alarm: the total must then be a significant change too, or a large slowdown.
constexpr double mistake_rate = 0.02;

/// The same for a doubt, which only costs rounds or leaves a report incomplete. It is so high that one slow
/// process raises a doubt, as long as no other row has had one.
constexpr double doubt_rate = 0.5;

/// How many standard errors `weights.current` × current lies above `weights.previous` × previous + `offset`.
double strength_of(const Sides<std::vector<double>>& costs, Sides<double> weights, double offset,
                   bool are_paired) {
  const auto error_of = [](std::span<const double> values) {
    return stats::standard_deviation(values) / std::sqrt(double(values.size()));
  };
  std::vector<double> gaps;
  for (std::size_t i = 0; are_paired && i < costs.current.size(); ++i)
    gaps.push_back(weights.current * costs.current[i] - weights.previous * costs.previous[i]);
  const double error = are_paired ? error_of(gaps)
                                  : std::hypot(weights.current * error_of(costs.current),
                                               weights.previous * error_of(costs.previous));
  const double gap =
      weights.current * stats::mean(costs.current) - weights.previous * stats::mean(costs.previous) - offset;
  return gap == 0 ? 0 : gap / error;
}

std::optional<UnevenCost> find_uneven_cost(const UntrimmedValues& untrimmed, const Metric& metric) {
  // Times add up, and rates do not, so a rate is turned into the time of one unit of work.
  const auto cost_of = [&](double value) { return metric.better == Better::lower ? value : 1 / value; };
  Sides<std::vector<double>> costs;
  for (const Side side : both_sides) {
    for (const double value : untrimmed.values[side]) costs[side].push_back(cost_of(value));
    const auto is_usable = [](double cost) { return cost > 0 && cost < 1e100; };
    if (costs[side].size() < 2 || !std::ranges::all_of(costs[side], is_usable)) return std::nullopt;
  }
  const Sides<double> typical{cost_of(untrimmed.typical.previous), cost_of(untrimmed.typical.current)};
  const double total = std::log(stats::mean(costs.current) / stats::mean(costs.previous));
  // A pause that both sides have may grow with the benchmark, or be of one length. Neither must explain it.
  const double if_growing =
      strength_of(costs, {1 / typical.previous, 1 / typical.current}, 0, untrimmed.are_paired);
  const double if_fixed =
      strength_of(costs, {1, 1}, typical.current - typical.previous, untrimmed.are_paired);
  if ((if_growing > 0) != (if_fixed > 0)) return std::nullopt;
  return UnevenCost{total - std::log(typical.current / typical.previous),
                    std::copysign(std::min(std::abs(if_growing), std::abs(if_fixed)), if_growing), total};
}

/// False, with the evidence as it was, if the robust estimate says more.
bool take_plain_means(Draft& draft, const UntrimmedValues& untrimmed, const UnevenCost& cost, double degrees,
                      const std::function<void(const stats::Estimate&)>& set_bounds) {
  Evidence& evidence = draft.evidence;
  const Evidence robust = evidence;
  const bool fails_already = robust.confirming && robust.confirming->excludes_zero() &&
                             robust.metric.towards_worse(std::log(robust.ratio())) >
                                 std::log1p(std::max(draft.gate.threshold, draft.gate.fail_at));
  for (const Side side : both_sides)
    evidence.value[side] =
        stats::mean_by_cost(untrimmed.values[side], evidence.metric.better == Better::higher);
  set_bounds({evidence.metric.towards_worse(cost.total), cost.size / cost.strength, degrees});
  if (!evidence.confirming->excludes_zero() && (cost.size < 0 || fails_already)) {
    evidence = robust;
    return false;
  }
  evidence.remark = Reason::uneven_cost;
  evidence.is_beyond_noise = evidence.is_beyond_noise || cost.size > std::log1p(draft.gate.bound());
  return true;
}

}  // namespace

std::optional<UnevenCost> weigh_uneven_cost(Draft& draft, const UntrimmedValues& untrimmed,
                                            const std::function<double(double)>& share_for,
                                            const std::function<void(const stats::Estimate&)>& set_bounds) {
  Evidence& evidence = draft.evidence;
  auto cost = find_uneven_cost(untrimmed, evidence.metric);
  if (!cost || std::abs(cost->size) <= std::log1p(draft.gate.threshold)) return std::nullopt;
  const auto degrees =
      double(std::min(untrimmed.values.previous.size(), untrimmed.values.current.size()) - 1);
  const double share = share_for(std::abs(cost->size));
  cost->needed_strength = stats::critical_z(mistake_rate * share);
  if (std::abs(cost->strength) > stats::critical_t(mistake_rate * share, degrees) &&
      take_plain_means(draft, untrimmed, *cost, degrees, set_bounds)) {
    for (const Side side : both_sides) {
      for (std::size_t i = 0; i < draft.means[side].size(); ++i) {
        if (!std::isnan(draft.samples[side][i])) draft.samples[side][i] = draft.means[side][i];
      }
    }
    return cost;
  }
  if (cost->size > 0 && cost->strength > stats::critical_z(doubt_rate * share) &&
      cost->total > std::log1p(draft.gate.bound())) {
    const double total = evidence.metric.towards_worse(cost->total);
    const Bounds known = evidence.plausible.value_or(Bounds{});
    evidence.plausible = {std::min(known.low, total), std::max(known.high, total), stats::undecided_alpha};
    evidence.doubt = Reason::stray_cost;
  }
  return cost;
}

void weigh_uneven_calls(Draft& draft, const Pairing& pairing, double share) {
  Evidence& evidence = draft.evidence;
  UntrimmedValues calls;
  for (const Side side : both_sides) {
    const Observed& observed = *pairing.observed[side];
    const double factor = conversion_factor(observed.metric.unit(), evidence.metric.unit()).value();
    for (const double value : observed.repetitions) calls.values[side].push_back(factor * value);
    calls.typical[side] = *evidence.value[side];
  }
  weigh_uneven_cost(
      draft, calls, [&](double /*size*/) { return share; },
      [&](const stats::Estimate& total) {
        const double margin = total.margin(stats::undecided_alpha);
        evidence.confirming =
            evidence.plausible = {std::min(0.0, total.centre - margin), std::max(0.0, total.centre + margin),
                                  stats::undecided_alpha};
      });
}

}  // namespace benchgate
