#include "verdict/rounds/long_windows.hpp"

#include <algorithm>
#include <cmath>

#include "verdict/stats/sequential_test.hpp"

namespace benchgate {
namespace {

/// It holds a cost that comes every few hundred milliseconds.
constexpr Seconds usual_window(0.5);
/// What Go and pytest-benchmark take by default, so a row that is judged anew reads as it would there.
constexpr Seconds judging_window(1);
/// Up to this many rows get the usual window, however short the run is otherwise.
constexpr double small_suite = 20;
/// A harness first runs a benchmark more briefly, to find the count of calls that fills the window.
constexpr double calibration_factor = 1.5;
/// A window is longer than a short sample by this factor at least.
constexpr double least_stretch = 1.5;

bool works_on_both_sides(const Pairing& pairing) {
  return std::ranges::all_of(both_sides, [&](Side side) {
    const Observed* observed = pairing.observed[side];
    return observed != nullptr && !observed->has_crashed && !observed->values.empty();
  });
}

bool has_slow_call(const Pairing& pairing, Seconds length) {
  const Observed& current = *pairing.observed.current;
  const Seconds call(1e-9 * std::max(pairing.observed.previous->reported, current.reported));
  return current.metric.is_time() && call > length / 2 && call < judging_window;
}

}  // namespace

LongWindows::LongWindows(const RoundPlan& plan, Seconds budget, std::optional<Seconds> short_length,
                         Works works)
    : policy_(plan.policy),
      share_(plan.share),
      rule_(plan.suite.max_rounds, budget),
      is_on_(short_length.has_value()),
      short_length_(short_length.value_or(usual_window)),
      works_(std::move(works)) {
  std::erase_if(works_, [](const auto& entry) { return entry.second == Work::same; });
}

void LongWindows::note(const Sides<ResultSet>& round) {
  if (!is_on_) return;
  for (const Result& result : round.current.benchmarks) {
    if (result.status == Status::ok && !result.needs_no_window) shortened_.insert(result.id.name);
  }
}

std::vector<Pairing> LongWindows::pairings_to_check(const PairedTrial& short_trial) const {
  if (shortened_.empty()) return {};
  const auto& [previous, current] = short_trial.observations();
  std::vector<Pairing> pairings = pair_up(previous, current, policy_.renames);
  std::erase_if(pairings, [&](const Pairing& pairing) {
    const auto standing = short_trial.benchmarks().find(pairing.id);
    // Without the others, such a benchmark would differ for another reason than the window.
    return !shortened_.contains(pairing.id.name) || !works_on_both_sides(pairing) ||
           standing == short_trial.benchmarks().end() || standing->second.needs_whole_rounds;
  });
  return pairings;
}

bool LongWindows::needs_pass(const ShortRounds& rounds, const Pairing& pairing) const {
  if (stage_ == Stage::first_window) return !rounds.set_aside.contains(pairing.id.name);
  if (!suspects_.contains(pairing.id)) return false;
  if (!trial_ || trial_->rounds() == 0) return true;
  const auto standing = trial_->benchmarks().find(pairing.id);
  return standing != trial_->benchmarks().end() && standing->second.is_open();
}

Seconds LongWindows::cost_of(Seconds length, Seconds short_cost, std::size_t rows) const {
  return short_cost + 2 * calibration_factor * double(rows) * (length - short_length_);
}

Seconds LongWindows::length_within(Seconds time, Seconds short_cost, std::size_t rows) const {
  return short_length_ + (time - short_cost) / (2 * calibration_factor * double(rows));
}

Seconds LongWindows::next_length(const ShortRounds& rounds, Seconds short_cost, std::size_t rows) const {
  const auto within = [&](Seconds time) { return length_within(time, short_cost, rows); };
  if (stage_ == Stage::second_window) return std::clamp(within(first_cost_ / 3), *length_, usual_window);
  if (stage_ == Stage::rounds) {
    return trial_->rounds() > 0
               ? pass_.window.length
               : std::clamp(within(rounds.time_left / stats::fewest_for_a_change), *length_, judging_window);
  }
  // A quarter of the short rounds' time is a fifth of the run. The square lets a small suite's allowance fade
  // out, so that one more row never halves the window.
  const Seconds wanted =
      std::max(within(rounds.elapsed / 4), usual_window * std::pow(small_suite / double(rows), 2));
  return std::max(std::min({wanted, within(rounds.time_left), usual_window}), least_stretch * short_length_);
}

std::optional<LongWindows::Pass> LongWindows::next(const ShortRounds& rounds) {
  if (trial_ && !trial_->wants_round(since_first_look_)) return std::nullopt;
  std::vector<Pairing> pairings = pairings_to_check(rounds.trial);
  std::erase_if(pairings, [&](const Pairing& pairing) { return !needs_pass(rounds, pairing); });
  if (pairings.empty()) {
    if (stage_ == Stage::first_window) shortened_.clear();
    return std::nullopt;
  }
  Pass pass;
  // A harness that has a name for each of a benchmark's figures still runs it only once.
  std::set<std::string> all;
  std::set<std::string> timed;
  for (const Pairing& pairing : pairings) {
    pass.names.insert({pairing.id.name, rounds.trial.benchmarks().at(pairing.id).previous_name});
    all.insert(pairing.id.name);
    if (pairing.observed.current->metric.is_time()) timed.insert(pairing.id.name);
  }
  const std::size_t rows = !rounds.can_narrow ? shortened_.size() : timed.empty() ? all.size() : timed.size();
  const Seconds short_cost = rounds.cost.of(rounds.can_narrow ? Selection(pass.names) : std::nullopt);
  // In whole milliseconds, and down, so that it still fits.
  pass.window.length = std::chrono::floor<std::chrono::milliseconds>(next_length(rounds, short_cost, rows) +
                                                                     std::chrono::microseconds(1));
  pass.cost = cost_of(pass.window.length, short_cost, rows);
  for (const Pairing& pairing : pairings) {
    if (!trial_ && has_slow_call(pairing, pass.window.length))
      pass.window.slow_calls.insert(
          {pairing.id.name, rounds.trial.benchmarks().at(pairing.id).previous_name});
  }
  return pass_ = std::move(pass);
}

void LongWindows::record(const PairedTrial& short_trial, Sides<ResultSet> results, Seconds elapsed) {
  for (const Side side : both_sides) {
    std::erase_if(results[side].benchmarks,
                  [&](const Result& result) { return !pass_.names.contains(result.id.name); });
  }
  if (stage_ == Stage::rounds) {
    if (trial_->rounds() >= stats::first_look) since_first_look_ += elapsed;
    return trial_->add_round(results, pass_.names);
  }
  auto gaps = find_window_gaps(pairings_to_check(short_trial), results, policy_);
  if (stage_ == Stage::first_window) {
    stage_ = Stage::second_window;
    length_ = pass_.window.length;
    first_cost_ = pass_.cost;
    suspects_ = std::move(gaps);
    return;
  }
  stage_ = Stage::rounds;
  std::erase_if(suspects_, [&](const auto& suspect) {
    const auto again = gaps.find(suspect.first);
    return again == gaps.end() || (again->second != suspect.second && again->second != WindowGap::diluted &&
                                   suspect.second != WindowGap::diluted);
  });
  // The two windows chose these rows, so they are no evidence. Each row keeps its part of the false-alarm
  // rate.
  trial_.emplace(policy_, share_ * double(suspects_.size()) / double(short_trial.benchmarks().size()), rule_,
                 works_, Reason::short_samples_mislead);
}

std::vector<Row> LongWindows::conclude(PairedTrial short_trial) const {
  std::map<BenchmarkId, Row> judged_anew;
  for (Row& row : trial_ ? trial_->conclude() : std::vector<Row>{}) {
    const bool has_evidence = row.basis == Basis::paired || row.verdict == Verdict::failed;
    if (has_evidence && row.status.previous == Status::ok && suspects_.contains(row.id))
      judged_anew.emplace(row.id, row);
  }
  for (const auto& [id, gap] : suspects_) {
    if (gap != WindowGap::better) short_trial.distrust(id, Reason::short_samples_mislead);
  }
  std::vector<Row> rows = short_trial.conclude();
  for (Row& row : rows) {
    const auto found = judged_anew.find(row.id);
    if (found != judged_anew.end() && row.verdict != Verdict::failed) row = std::move(found->second);
  }
  return rows;
}

}  // namespace benchgate
