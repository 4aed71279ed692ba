#include "measure/rounds.hpp"

#include <algorithm>
#include <map>

#include <fmt/core.h>

#include "judge/paired.hpp"
#include "judge/unpaired.hpp"
#include "measure/round_runner.hpp"
#include "model/error.hpp"
#include "model/text.hpp"

namespace benchgate {
namespace {

/// The rows of a round that cannot be trusted: they tell which benchmarks there are, and no more.
std::vector<Row> without_verdicts(std::vector<Row> rows) {
  for (Row& row : rows) {
    if (!row.ratio && row.verdict != Verdict::failed) continue;
    row = {.id = row.id,
           .previous_name = row.previous_name,
           .unit = row.unit,
           .better = row.better,
           .status = row.status,
           .threshold = row.threshold,
           .gated = row.gated,
           .note = "the GPU was never undisturbed",
           .axes = row.axes};
  }
  return rows;
}

/// Nothing if the history should stand in for the previous side, but is of another epoch.
std::optional<std::vector<Row>> single_pass(RoundRunner& runner, const RoundPlan& plan,
                                            const History& history, bool history_stands_in) {
  const Selection selection = runner.filtered_selection();
  Sides<ResultSet> results;
  do {
    results = runner.run_round(selection, "one pass");
  } while (runner.met_competition() && runner.prepare_repeat());
  if (runner.out_of_time()) return std::vector<Row>{};
  GpuWatch& watch = runner.watch();
  watch.screen().close();
  const bool disturbed = runner.met_competition();
  if (!disturbed) watch.screen().mark_kept(runner.latest_round());
  watch.complete(results.current.testbed);
  const bool new_epoch = results.current.testbed.starts_epoch_after(history.testbed);
  if (history_stands_in) {
    if (new_epoch) {
      // The pass will be repeated, and would report them a second time.
      runner.forget_round_problems();
      return std::nullopt;
    }
    results.previous = history.results_at(history.commits.size() - 1, plan.suite.name);
    runner.apply_filters(results.previous, Side::previous);
  }
  Sides<Observations> sides;
  for (const Side side : both_sides) sides[side].add(results[side]);
  if (const auto& failure = runner.failure().current) {
    for (const Result& result : results.previous.benchmarks) sides.current.mark_failed(result.id, *failure);
  }
  std::vector<Row> rows = judge_unpaired(sides, new_epoch ? History{} : history, plan.policy, plan.share);
  return disturbed ? without_verdicts(std::move(rows)) : rows;
}

/// Runs rounds until every benchmark is decided, or the rounds or the budget are spent.
class PairedRounds {
 public:
  PairedRounds(RoundRunner& runner, const RoundPlan& plan)
      : runner_(runner),
        screen_(runner.watch().screen()),
        plan_(plan),
        trial_(plan.policy, plan.share, plan.suite.max_rounds, plan.retire) {}

  std::vector<Row> run() && {
    Selection selection = runner_.filtered_selection();
    while (true) {
      const std::size_t undecided_before = trial_.undecided();
      Sides<ResultSet> results = runner_.run_round(selection, stage());
      if (runner_.out_of_time()) break;
      if (runner_.failure().previous || runner_.failure().current) {
        // Other work may have taken the memory that the process needed.
        if (!runner_.met_competition()) return conclude_failed(results);
        if (runner_.prepare_repeat()) continue;
        break;
      }
      held_.emplace(runner_.latest_round(), std::move(results));
      admit_rounds();
      if (is_finished()) break;

      // Both sides always run the same set, since what runs before a benchmark affects it.
      if (!runner_.can_narrow()) {
        selection.reset();
      } else if (trial_.rounds() > 0 && (trial_.has_retired_any() || !plan_.filters.empty())) {
        selection = trial_.undecided_names();
        runner_.expect_shorter_round(
            std::clamp(double(trial_.undecided()) / double(undecided_before), 0.25, 1.0));
      }
      if (!runner_.await_next_round()) {
        screen_.close();
        admit_rounds();
        runner_.note_end_of_budget(trial_.rounds());
        break;
      }
    }
    if (trial_.rounds() > 0 || held_.empty()) return trial_.conclude();
    trial_.add_round(held_.begin()->second);
    return without_verdicts(trial_.conclude());
  }

 private:
  std::string stage() const {
    const std::string state =
        trial_.rounds() == 0 || !plan_.retire
            ? ""
            : fmt::format(", {} of {} undecided", trial_.undecided(), trial_.benchmarks());
    return fmt::format("round {} of at most {}{}", trial_.rounds() + 1, plan_.suite.max_rounds, state);
  }

  bool is_finished() const {
    return trial_.rounds() > 0 && (trial_.undecided() == 0 || trial_.rounds() == plan_.suite.max_rounds);
  }

  /// Gives the trial those rounds that the GPU's conditions allow by now.
  void admit_rounds() {
    if (runner_.met_competition()) runner_.forget_round_problems();
    for (auto round = held_.begin(); round != held_.end() && !is_finished();) {
      if (!plan_.suite.keep_disturbed && !screen_.accepts(round->first)) {
        ++round;
        continue;
      }
      trial_.add_round(round->second);
      screen_.mark_kept(round->first);
      round = held_.erase(round);
    }
  }

  std::vector<Row> conclude_failed(const Sides<ResultSet>& results) {
    // Half a round is no evidence, but the first one at least tells which benchmarks there are.
    if (trial_.rounds() == 0) trial_.add_round(results);
    for (const Side side : both_sides) {
      if (const auto& failure = runner_.failure()[side]) trial_.fail_undecided(side, *failure);
    }
    return trial_.conclude();
  }

  RoundRunner& runner_;
  RoundScreen& screen_;
  const RoundPlan& plan_;
  PairedTrial trial_;
  /// The rounds that do not count, or not yet, by their number.
  std::map<std::size_t, Sides<ResultSet>> held_;
};

}  // namespace

bool measure_suite(Session& session, Sides<Program*> programs, const RoundPlan& plan, const History& history,
                   Report& report) {
  const auto locks = session.lock_for_measuring();
  RoundRunner runner(session, programs, plan, report);
  const bool paired =
      plan.suite.mode == Mode::paired && programs.previous != nullptr && programs.current != nullptr;
  const bool history_stands_in = programs.previous == nullptr &&
                                 history_has_previous(history, plan.suite.name, report.revision.previous);
  auto rows =
      paired ? PairedRounds(runner, plan).run() : single_pass(runner, plan, history, history_stands_in);
  if (!rows) return false;
  std::ranges::move(*rows, std::back_inserter(report.rows));
  runner.report_conditions();
  return true;
}

void check_filters_matched(const Report& report, const std::vector<std::string>& filters) {
  if (filters.empty() || !report.rows.empty() || !report.problems.empty()) return;
  throw InputError(
      fmt::format(R"(no benchmark matches "{}"; a pattern must match the whole name, as in "*{}*")",
                  printable(filters.front()), printable(filters.front())));
}

bool history_has_previous(const History& history, const std::string& suite, const Revision& previous) {
  return !history.commits.empty() && history.commits.back() == previous.commit &&
         !history.results_at(history.commits.size() - 1, suite).benchmarks.empty();
}

}  // namespace benchgate
