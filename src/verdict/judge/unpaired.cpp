#include "verdict/judge/unpaired.hpp"

#include <algorithm>
#include <cmath>
#include <set>

#include "core/util/glob.hpp"
#include "verdict/judge/bare_numbers.hpp"
#include "verdict/judge/history_index.hpp"
#include "verdict/judge/suite_noise.hpp"
#include "verdict/judge/sweep.hpp"
#include "verdict/judge/uneven_cost.hpp"
#include "verdict/stats/distributions.hpp"
#include "verdict/stats/estimate.hpp"
#include "verdict/stats/forecast.hpp"
#include "verdict/stats/robust.hpp"
#include "verdict/stats/sequential_test.hpp"

namespace benchgate {
namespace {

/// Looser than for paired rounds: with one value a commit, a stricter level goes blind long before it goes
/// quiet, since the false alarms that remain are spikes of any size.
constexpr double history_false_alarm_rate = 0.05;

/// A report's false-alarm rate, and each row's part of it.
struct Shares {
  double suite = 1;
  std::size_t rows = 1;

  double of_row(double rate = stats::false_alarm_rate) const { return rate * suite / double(rows); }
};

/// `shared_error` is the standard error that the suite's other rows suggest.
void weigh_estimate(Draft& draft, Basis basis, const stats::Estimate& estimate, double alpha,
                    double shared_error = 0) {
  const auto bounds_at = [&](double level) {
    return Bounds::around(estimate.centre, std::max(estimate.margin(level), draft.tick_margin), level);
  };
  Evidence& evidence = draft.evidence;
  evidence.basis = basis;
  evidence.confirming = bounds_at(alpha);
  evidence.plausible = bounds_at(stats::undecided_alpha);
  evidence.is_beyond_noise =
      evidence.metric.towards_worse(estimate.centre) >
      std::max(stats::critical_z(2 * alpha) * std::max(estimate.standard_error, shared_error),
               std::log1p(stats::widest_speed_gap));
}

/// A count or a rate that takes one of two values shows no noise if each side mostly happens to take its own.
bool may_be_two_values_by_luck(const Draft& draft, const Sides<std::vector<double>>& logs,
                               const SuiteNoise& noise, const Shares& shares) {
  std::set<double> distinct(logs.previous.begin(), logs.previous.end());
  distinct.insert(logs.current.begin(), logs.current.end());
  if (draft.evidence.metric.is_time() || distinct.size() != 2) return false;
  const std::size_t processes = std::min(logs.previous.size(), logs.current.size());
  // Sides that share a value may always differ by luck.
  return *distinct.rbegin() - *distinct.begin() <=
         stats::two_speed_margin(draft.is_constant ? processes : 1, shares.of_row(),
                                 stats::assumed_two_speed_share(shares.rows), noise.shared_noise(draft));
}

bool weigh_processes(Draft& draft, const SuiteNoise& noise, const Shares& shares) {
  Evidence& evidence = draft.evidence;
  Sides<std::vector<double>> logs;
  UntrimmedValues untrimmed;
  for (const Side side : both_sides) {
    for (std::size_t i = 0; i < draft.samples[side].size(); ++i) {
      if (std::isnan(draft.samples[side][i])) continue;
      logs[side].push_back(std::log(draft.samples[side][i]));
      untrimmed.values[side].push_back(draft.means[side][i]);
    }
  }
  if (logs.previous.empty() || logs.current.empty() || logs.previous.size() + logs.current.size() < 3)
    return false;
  for (const Side side : both_sides) {
    if (std::ranges::min(logs[side]) < std::ranges::max(logs[side]) || logs[side].size() == 1)
      evidence.value[side] =
          std::exp(stats::trimmed_mean(logs[side], stats::trimming_for(logs[side].size())));
    untrimmed.typical[side] = *evidence.value[side];
  }
  const std::size_t processes = std::min(logs.previous.size(), logs.current.size());
  const auto set_bounds = [&](const stats::Estimate& estimate) {
    weigh_estimate(draft, Basis::processes, estimate, shares.of_row(),
                   noise.shared_noise(draft) / std::sqrt(double(processes)));
  };
  if (noise.is_exact(draft, processes)) {
    set_bounds({.centre = std::log(evidence.ratio())});
    return true;
  }
  set_bounds(stats::unpaired_change(logs.previous, logs.current));
  if (may_be_two_values_by_luck(draft, logs, noise, shares)) evidence.objection = Reason::too_few_rounds;
  weigh_uneven_cost(
      draft, untrimmed, [&](double size) { return shares.suite / double(noise.erratic_rows(size)); },
      set_bounds);
  return true;
}

bool weigh_spread(Draft& draft, double alpha) {
  const auto& [previous, current] = draft.noise;
  if (!previous || !current) return false;
  weigh_estimate(draft, Basis::spread,
                 stats::single_process_change(std::log(draft.evidence.ratio()), *previous, *current), alpha);
  return true;
}

void weigh_forecast(Draft& draft, const stats::Trajectory& trajectory, const stats::Forecast& forecast,
                    double alpha) {
  Evidence& evidence = draft.evidence;
  const double since_baseline = trajectory.current - forecast.baseline;
  const double change = std::log(evidence.ratio());
  // A change must stand out from the baseline, and clearly not have been there on the previous commit.
  const Bounds by_noise{std::min(since_baseline - forecast.above, change - forecast.above / 2),
                        std::max(since_baseline + forecast.below, change + forecast.below / 2)};
  evidence.basis = Basis::history;
  evidence.confirming = {std::min(by_noise.low, change - draft.tick_margin),
                         std::max(by_noise.high, change + draft.tick_margin), alpha};
  // The current value may have been a lucky one.
  evidence.plausible = {change - std::max(forecast.usual_above, draft.tick_margin),
                        change + std::max(forecast.usual_below, draft.tick_margin), stats::usual_alpha};
  evidence.is_beyond_noise = by_noise.excludes_zero();
}

/// Rows that have no ratio take the basis that the rest of the report mostly has.
void share_usual_basis(std::vector<Draft>& drafts) {
  std::array<std::size_t, names_of(Basis{}).size()> uses{};
  for (const Draft& draft : drafts)
    uses[static_cast<std::size_t>(draft.evidence.basis)] += draft.evidence.has_ratio ? 1 : 0;
  const auto usual = std::ranges::max_element(uses);
  for (Draft& draft : drafts) {
    if (!draft.evidence.has_ratio && *usual > 0)
      draft.evidence.basis = static_cast<Basis>(usual - uses.begin());
  }
}

}  // namespace

std::vector<Draft> weigh_unpaired(const Sides<Observations>& sides, const History& history,
                                  const Policy& policy, double share, std::span<const std::string> filters) {
  const std::vector<Pairing> pairings = pair_up(sides.previous, sides.current, policy.renames);
  const auto shown = std::ranges::count_if(
      pairings, [&](const Pairing& pairing) { return name_selected(filters, pairing.id.name); });
  const Shares shares{share, std::max<std::size_t>(1, shown)};
  const HistoryIndex index(history, sides.current, policy.renames);
  const SuiteNoise noise(pairings);

  std::vector<Draft> drafts;
  // So that the pointers below stay valid.
  drafts.reserve(pairings.size());
  std::vector<Draft*> with_history;
  std::vector<stats::Trajectory> trajectories;
  std::vector<Draft*> with_one_value;
  for (const Pairing& pairing : pairings) {
    Draft& draft = drafts.emplace_back(draft_row(pairing, Basis::threshold, policy));
    if (draft.evidence.is_established && index.is_sometimes_zero(draft.id)) {
      draft.evidence.objection = Reason::sometimes_zero;
      draft.evidence.is_beyond_noise = false;
    }
    if (!draft.evidence.has_ratio || weigh_processes(draft, noise, shares)) continue;
    if (auto trajectory = index.trajectory_of(draft)) {
      with_history.push_back(&draft);
      trajectories.push_back(std::move(*trajectory));
    } else {
      with_one_value.push_back(&draft);
    }
  }

  const double history_alpha = shares.of_row(history_false_alarm_rate);
  const auto forecasts = stats::forecast(trajectories, history_alpha);
  for (std::size_t i = 0; i < forecasts.size(); ++i)
    weigh_forecast(*with_history[i], trajectories[i], forecasts[i], history_alpha);
  weigh_sweeps(with_one_value, stats::false_alarm_rate * share, shares.of_row());
  for (Draft* draft : with_one_value) {
    if (draft->evidence.basis != Basis::sweep && !weigh_spread(*draft, shares.of_row()))
      weigh_bare_numbers(*draft);
    weigh_uneven_calls(*draft, pairings[std::size_t(draft - drafts.data())], shares.of_row(1));
  }
  std::erase_if(drafts, [&](const Draft& draft) { return !name_selected(filters, draft.id.name); });
  share_usual_basis(drafts);
  return drafts;
}

std::vector<Row> judge_unpaired(const Sides<Observations>& sides, const History& history,
                                const Policy& policy, double share, std::span<const std::string> filters) {
  return finish_rows(weigh_unpaired(sides, history, policy, share, filters));
}

}  // namespace benchgate
