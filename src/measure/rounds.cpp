#include "measure/rounds.hpp"

#include <algorithm>
#include <random>

#include <fmt/core.h>

#include "judge/paired.hpp"
#include "judge/unpaired.hpp"
#include "measure/gpu_watch.hpp"
#include "model/error.hpp"
#include "model/glob.hpp"
#include "model/text.hpp"

namespace benchgate {
namespace {

/// Random, but each side goes first once in every two rounds, so that an effect of order cancels.
class RoundOrder {
 public:
  std::array<Side, 2> next() {
    current_first_ = rounds_++ % 2 == 0 ? std::bernoulli_distribution()(random_) : !current_first_;
    return current_first_ ? std::array{Side::current, Side::previous} : both_sides;
  }

 private:
  std::random_device random_;
  int rounds_ = 0;
  bool current_first_ = false;
};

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

class SuiteMeasurement {
 public:
  SuiteMeasurement(Session& session, Sides<Program*> programs, const RoundPlan& plan, Report& report)
      : session_(session),
        programs_(programs),
        plan_(plan),
        report_(report),
        watch_(session, plan.suite.name),
        // The rest of the job's time is left for reporting and for later suites to show what they can.
        budget_(std::min(plan.suite.budget, 0.8 * session.remaining())),
        deadline_(session.elapsed() + budget_) {}

  std::optional<std::vector<Row>> single_pass(const History& history) {
    const Selection selection = filtered_selection();
    Sides<ResultSet> results;
    do {
      session_.report_progress(title() + ": one pass");
      results = run_round(selection);
    } while (met_competition() && prepare_repeat());
    if (out_of_time_) return std::vector<Row>{};
    watch_.screen().close();
    const bool disturbed = met_competition();
    if (!disturbed) watch_.screen().mark_kept(latest_round());
    watch_.complete(results.current.testbed);
    const bool new_epoch = results.current.testbed.starts_epoch_after(history.testbed);
    if (programs_.previous == nullptr &&
        history_has_previous(history, plan_.suite.name, report_.revision.previous)) {
      if (new_epoch) return std::nullopt;
      results.previous = history.results_at(history.commits.size() - 1, plan_.suite.name);
      apply_filters(results.previous, Side::previous);
    }
    Sides<Observations> sides;
    for (const Side side : both_sides) sides[side].add(results[side]);
    if (failure_.current) {
      for (const Result& result : results.previous.benchmarks)
        sides.current.mark_failed(result.id, *failure_.current);
    }
    std::vector<Row> rows = judge_unpaired(sides, new_epoch ? History{} : history, plan_.policy, plan_.share);
    return disturbed ? without_verdicts(std::move(rows)) : rows;
  }

  std::vector<Row> paired_rounds() {
    PairedTrial trial(plan_.policy, plan_.share, plan_.suite.max_rounds, plan_.retire);
    Selection selection = filtered_selection();
    while (true) {
      report_round(trial);
      const std::size_t undecided_before = trial.undecided();
      Sides<ResultSet> results = run_round(selection);
      if (out_of_time_) break;
      if (failure_.previous || failure_.current) {
        // Other work may have taken the memory that the process needed.
        if (!met_competition()) return conclude_failed(trial, results);
        if (prepare_repeat()) continue;
        break;
      }
      held_.emplace(latest_round(), std::move(results));
      admit_rounds(trial);
      if (is_finished(trial)) break;

      // Both sides always run the same set, since what runs before a benchmark affects it.
      if (!programs_.previous->can_narrow() || !programs_.current->can_narrow()) {
        selection.reset();
      } else if (trial.rounds() > 0 && (trial.has_retired_any() || !plan_.filters.empty())) {
        selection = trial.undecided_names();
        round_time_ *= std::clamp(double(trial.undecided()) / double(undecided_before), 0.25, 1.0);
      }
      if (!await_next_round()) {
        watch_.screen().close();
        admit_rounds(trial);
        note_budget(trial);
        break;
      }
    }
    if (trial.rounds() > 0 || held_.empty()) return trial.conclude();
    trial.add_round(held_.begin()->second);
    return without_verdicts(trial.conclude());
  }

  void report_conditions() {
    watch_.complete(report_.testbed);
    std::ranges::move(watch_.screen().records(), std::back_inserter(report_.gpu_rounds));
    std::ranges::move(watch_.screen().notes(), std::back_inserter(report_.notes));
    if (!stayed_busy_) return;
    report_.notes.push_back(fmt::format(
        "Other work kept the GPU busy until the budget of {}{} ended. Run again when it is free, or set "
        "keep_disturbed.",
        format_duration(budget_), for_suite()));
  }

 private:
  std::string title() const {
    return plan_.suite.name.empty() ? "Measuring" : "Measuring " + plan_.suite.name;
  }

  void report_round(const PairedTrial& trial) const {
    const std::string state =
        trial.rounds() == 0 || !plan_.retire
            ? ""
            : fmt::format(", {} of {} undecided", trial.undecided(), trial.benchmarks());
    session_.report_progress(fmt::format("{}: round {} of at most {}{}", title(), trial.rounds() + 1,
                                         plan_.suite.max_rounds, state));
  }

  std::string for_suite() const { return plan_.suite.name.empty() ? "" : " for " + plan_.suite.name; }

  void note_budget(const PairedTrial& trial) {
    if (stayed_busy_) return;
    report_.notes.push_back(fmt::format(
        "The budget of {}{} ended after {}.{}", format_duration(budget_), for_suite(),
        counted(std::size_t(trial.rounds()), "round"),
        trial.rounds() < stats::LookSchedule::fewest_for_a_change
            ? R"( That shows only large changes: raise the budget, or set mode = "single" to judge by history.)"
            : ""));
  }

  Sides<ResultSet> run_round(const Selection& selection) {
    round_time_ = {};
    problems_before_round_ = report_.problems.size();
    Sides<ResultSet> results;
    watch_.watch_round(order_.next(), [&](Side side) {
      const Seconds started = session_.elapsed();
      results[side] = run_side(side, selection);
      round_time_ += session_.elapsed() - started;
    });
    return results;
  }

  std::size_t latest_round() { return watch_.screen().rounds() - 1; }

  bool met_competition() {
    return !plan_.suite.keep_disturbed && !out_of_time_ && watch_.screen().had_competition(latest_round());
  }

  /// False if the budget does not hold another round, once the GPU is free.
  bool await_next_round() {
    stayed_busy_ = !plan_.suite.keep_disturbed && !watch_.wait_until_quiet(deadline_ - round_time_);
    return !stayed_busy_ && session_.elapsed() + round_time_ <= deadline_;
  }

  /// Forgets what went wrong in the latest round, if it can be run again.
  bool prepare_repeat() {
    if (!await_next_round()) return false;
    failure_ = {};
    forget_round_problems();
    return true;
  }

  void forget_round_problems() {
    while (report_.problems.size() > problems_before_round_) {
      if (report_.problems.back().step == Step::benchmark) errors_reported_ = false;
      report_.problems.pop_back();
    }
  }

  bool is_finished(const PairedTrial& trial) const {
    return trial.rounds() > 0 && (trial.undecided() == 0 || trial.rounds() == plan_.suite.max_rounds);
  }

  /// Gives the trial those rounds that the GPU's conditions allow by now.
  void admit_rounds(PairedTrial& trial) {
    if (met_competition()) forget_round_problems();
    for (auto round = held_.begin(); round != held_.end() && !is_finished(trial);) {
      if (!plan_.suite.keep_disturbed && !watch_.screen().accepts(round->first)) {
        ++round;
        continue;
      }
      trial.add_round(round->second);
      watch_.screen().mark_kept(round->first);
      round = held_.erase(round);
    }
  }

  std::vector<Row> conclude_failed(PairedTrial& trial, const Sides<ResultSet>& results) {
    // Half a round is no evidence, but the first one at least tells which benchmarks there are.
    if (trial.rounds() == 0) trial.add_round(results);
    for (const Side side : both_sides) {
      if (failure_[side]) trial.fail_undecided(side, *failure_[side]);
    }
    return trial.conclude();
  }

  bool is_wanted(const std::string& name, Side side) const {
    if (name_selected(plan_.filters, name)) return true;
    return side == Side::previous && std::ranges::any_of(plan_.policy.renames, [&](const Rename& rename) {
             const auto new_name = renamed(rename, name);
             return new_name && name_selected(plan_.filters, *new_name);
           });
  }

  void apply_filters(ResultSet& results, Side side) const {
    std::erase_if(results.benchmarks, [&](const Result& result) { return !is_wanted(result.id.name, side); });
  }

  /// The names that the user's filters select, if the programs can list theirs.
  Selection filtered_selection() {
    if (plan_.filters.empty()) return std::nullopt;
    std::set<std::string> wanted;
    for (const Side side : both_sides) {
      if (programs_[side] == nullptr) continue;
      const Selection listed = programs_[side]->list();
      if (!listed) return std::nullopt;
      for (const std::string& name : *listed) {
        if (is_wanted(name, side)) wanted.insert(name);
      }
    }
    return wanted;
  }

  ResultSet run_side(Side side, const Selection& selection) {
    if (programs_[side] == nullptr || out_of_time_) return {};
    try {
      ResultSet results = programs_[side]->run(selection);
      apply_filters(results, side);
      if (side == Side::current) keep_errors_and_testbed(results);
      return results;
    } catch (const CommandFailure& failure) {
      // Running out of time is the job's fault, not a benchmark's.
      out_of_time_ = session_.remaining() <= Seconds(0);
      if (!out_of_time_) failure_[side] = "its process failed";
      report_.problems.push_back({plan_.suite.name, out_of_time_ ? std::nullopt : std::optional(side),
                                  Step::run, failure.what(), failure.log()});
      return {};
    }
  }

  void keep_errors_and_testbed(const ResultSet& results) {
    if (report_.testbed.device.empty()) {
      report_.testbed = {report_.testbed.name, results.testbed.device, results.testbed.driver,
                         results.testbed.toolkit};
    }
    const auto errors =
        static_cast<std::size_t>(std::ranges::count(results.benchmarks, Status::failed, &Result::status));
    if (errors == 0 || std::exchange(errors_reported_, true)) return;
    report_.problems.push_back({plan_.suite.name, Side::current, Step::benchmark,
                                counted(errors, "benchmark") + " reported an error",
                                log_tail(programs_.current->log())});
  }

  Session& session_;
  Sides<Program*> programs_;
  const RoundPlan& plan_;
  Report& report_;
  GpuWatch watch_;
  Seconds budget_;
  /// By the session's clock.
  Seconds deadline_;
  RoundOrder order_;
  /// What the next round is expected to take.
  Seconds round_time_{0};
  /// The rounds that do not count, or not yet, by their number.
  std::map<std::size_t, Sides<ResultSet>> held_;
  std::size_t problems_before_round_ = 0;
  Sides<std::optional<std::string>> failure_;
  bool errors_reported_ = false;
  bool out_of_time_ = false;
  bool stayed_busy_ = false;
};

}  // namespace

bool measure_suite(Session& session, Sides<Program*> programs, const RoundPlan& plan, const History& history,
                   Report& report) {
  const auto locks = session.lock_for_measuring();
  SuiteMeasurement measurement(session, programs, plan, report);
  const bool paired =
      plan.suite.mode == Mode::paired && programs.previous != nullptr && programs.current != nullptr;
  auto rows = paired ? measurement.paired_rounds() : measurement.single_pass(history);
  if (!rows) return false;
  std::ranges::move(*rows, std::back_inserter(report.rows));
  measurement.report_conditions();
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
