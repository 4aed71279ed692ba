#include "verdict/judge/unpaired.hpp"

#include <algorithm>
#include <cmath>

#include "core/util/glob.hpp"
#include "verdict/judge/history_index.hpp"
#include "verdict/judge/rows.hpp"
#include "verdict/judge/sweep.hpp"
#include "verdict/stats/estimate.hpp"
#include "verdict/stats/forecast.hpp"
#include "verdict/stats/robust.hpp"
#include "verdict/stats/sequential_test.hpp"

namespace benchgate {
namespace {

/// Looser than for paired rounds: with one value a commit, a stricter level goes blind long before it goes
/// quiet, since the false alarms that remain are spikes of any size.
constexpr double history_false_alarm_rate = 0.05;

void judge_estimate(Draft& draft, Basis basis, const stats::Estimate& estimate, double alpha) {
  const auto set_margin = [&](double level) {
    const double margin = draft.exact ? 0 : std::max(estimate.margin(level), draft.tick_margin);
    set_interval(draft.row, estimate.centre - margin, estimate.centre + margin, level);
  };
  draft.row.basis = basis;
  set_margin(alpha);
  if (!call_change(draft)) give_unpaired_verdict(draft, true, [&] { set_margin(stats::undecided_alpha); });
}

Sides<std::vector<double>> usable_logarithms(const Row& row) {
  Sides<std::vector<double>> logs;
  for (const Side side : both_sides) {
    logs[side] = stats::logarithms(row.samples[side]);
    std::erase_if(logs[side], [](double value) { return std::isnan(value); });
  }
  return logs;
}

bool judge_by_processes(Draft& draft, double alpha) {
  const auto logs = usable_logarithms(draft.row);
  if (logs.previous.empty() || logs.current.empty() || logs.previous.size() + logs.current.size() < 3)
    return false;
  for (const Side side : both_sides) {
    if (std::ranges::min(logs[side]) == std::ranges::max(logs[side]) && logs[side].size() > 1) continue;
    draft.row.value[side] = std::exp(stats::trimmed_mean(logs[side], stats::trimming_for(logs[side].size())));
  }
  judge_estimate(draft, Basis::processes, stats::unpaired_change(logs.previous, logs.current), alpha);
  return true;
}

bool judge_by_spread(Draft& draft, double alpha) {
  const auto& [previous, current] = draft.row.noise;
  if (!previous || !current) return false;
  const double change = std::log(*draft.row.value.current / *draft.row.value.previous);
  judge_estimate(draft, Basis::spread, stats::single_process_change(change, *previous, *current), alpha);
  return true;
}

void set_forecast_interval(Draft& draft, const stats::Forecast& forecast, double alpha) {
  Row& row = draft.row;
  const double since_baseline = std::log(*row.value.current) - forecast.baseline;
  const double since_previous = std::log(*row.value.current / *row.value.previous);
  // A change must stand out from the baseline, and clearly not have been there on the previous commit.
  const double low = std::min(since_baseline - forecast.above, since_previous - forecast.above / 2);
  const double high = std::max(since_baseline + forecast.below, since_previous + forecast.below / 2);
  row.basis = Basis::history;
  set_interval(row, std::min(low, since_previous - draft.tick_margin),
               std::max(high, since_previous + draft.tick_margin), alpha);
}

/// What a row that was not called could hide: the current value may have been a lucky one.
void set_undecided_interval(Draft& draft, const stats::Forecast& forecast) {
  const double change = std::log(*draft.row.ratio);
  set_interval(draft.row, change - std::max(forecast.usual_above, draft.tick_margin),
               change + std::max(forecast.usual_below, draft.tick_margin), stats::usual_alpha);
}

void judge_by_history(const std::vector<Draft*>& drafts, std::span<const stats::Trajectory> trajectories,
                      double alpha) {
  const auto forecasts = stats::forecast(trajectories, alpha);

  for (std::size_t i = 0; i < drafts.size(); ++i) {
    Draft& draft = *drafts[i];
    set_forecast_interval(draft, forecasts[i], alpha);
    if (!call_change(draft))
      give_unpaired_verdict(draft, true, [&] { set_undecided_interval(draft, forecasts[i]); });
  }
}

/// Rows that have no ratio take the basis that the rest of the report mostly has.
std::vector<Row> finish(std::vector<Draft> drafts) {
  std::array<std::size_t, names_of(Basis{}).size()> uses{};
  for (const Draft& draft : drafts)
    uses[static_cast<std::size_t>(draft.row.basis)] += draft.comparable ? 1 : 0;
  const auto usual = std::ranges::max_element(uses);
  std::vector<Row> rows;
  rows.reserve(drafts.size());
  for (Draft& draft : drafts) {
    if (!draft.comparable && *usual > 0) draft.row.basis = static_cast<Basis>(usual - uses.begin());
    rows.push_back(std::move(draft.row));
  }
  return rows;
}

}  // namespace

std::vector<Row> judge_unpaired(const Sides<Observations>& sides, const History& history,
                                const Policy& policy, double share, std::span<const std::string> filters) {
  const std::vector<Pairing> pairings = pair_up(sides.previous, sides.current, policy.renames);
  const auto shown = std::ranges::count_if(
      pairings, [&](const Pairing& pairing) { return name_selected(filters, pairing.id.name); });
  const double row_share = share / double(std::max<std::ptrdiff_t>(1, shown));
  const double alpha = stats::false_alarm_rate * row_share;
  const HistoryIndex index(history, sides.current, policy.renames);

  std::vector<Draft> drafts;
  // So that the pointers below stay valid.
  drafts.reserve(pairings.size());
  std::vector<Draft*> with_history;
  std::vector<stats::Trajectory> trajectories;
  std::vector<Draft*> with_one_value;
  for (const Pairing& pairing : pairings) {
    Draft& draft = drafts.emplace_back(draft_row(pairing, Basis::threshold, policy));
    if (!draft.comparable && index.is_sometimes_zero(draft.row)) {
      draft.row.verdict = Verdict::inconclusive;
      draft.row.note = "it has gone to zero and back before";
    }
    if (!draft.comparable || judge_by_processes(draft, alpha)) continue;
    if (auto trajectory = index.trajectory_of(draft.row)) {
      with_history.push_back(&draft);
      trajectories.push_back(std::move(*trajectory));
    } else {
      with_one_value.push_back(&draft);
    }
  }

  judge_by_history(with_history, trajectories, history_false_alarm_rate * row_share);
  judge_by_sweep(with_one_value, stats::false_alarm_rate * share, alpha);
  for (Draft* draft : with_one_value) {
    if (draft->row.basis != Basis::sweep && !judge_by_spread(*draft, alpha)) judge_by_threshold(*draft);
  }
  std::erase_if(drafts, [&](const Draft& draft) { return !name_selected(filters, draft.row.id.name); });
  return finish(std::move(drafts));
}

}  // namespace benchgate
