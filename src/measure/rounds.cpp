#include "measure/rounds.hpp"

#include <algorithm>
#include <random>

#include <fmt/core.h>

#include "judge/paired.hpp"
#include "judge/unpaired.hpp"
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

class SuiteMeasurement {
 public:
  SuiteMeasurement(Session& session, Sides<Program*> programs, const RoundPlan& plan, Report& report)
      : session_(session), programs_(programs), plan_(plan), report_(report) {}

  std::optional<std::vector<Row>> single_pass(const History& history) {
    session_.report_progress(title() + ": one pass");
    const Selection selection = filtered_selection();
    Sides<ResultSet> results;
    for (const Side side : RoundOrder().next()) results[side] = run_side(side, selection);
    if (out_of_time_) return std::vector<Row>{};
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
    return judge_unpaired(sides, new_epoch ? History{} : history, plan_.policy, plan_.share);
  }

  std::vector<Row> paired_rounds() {
    PairedTrial trial(plan_.policy, plan_.share, plan_.suite.max_rounds, plan_.retire);
    RoundOrder order;
    const Seconds started = session_.elapsed();
    // The rest of the job's time is left for reporting and for later suites to show what they can.
    const Seconds budget = std::min(plan_.suite.budget, 0.8 * session_.remaining());
    Selection selection = filtered_selection();
    while (true) {
      report_round(trial);
      const Seconds round_started = session_.elapsed();
      const std::size_t undecided_before = trial.undecided();
      if (!run_round(trial, order, selection)) break;
      if (trial.undecided() == 0 || trial.rounds() == plan_.suite.max_rounds) break;

      Seconds next_round = session_.elapsed() - round_started;
      // Both sides always run the same set, since what runs before a benchmark affects it.
      if (!programs_.previous->can_narrow() || !programs_.current->can_narrow()) {
        selection.reset();
      } else if (trial.has_retired_any() || !plan_.filters.empty()) {
        selection = trial.undecided_names();
        next_round *= std::clamp(double(trial.undecided()) / double(undecided_before), 0.25, 1.0);
      }
      if (session_.elapsed() - started + next_round > budget) {
        note_budget(trial, budget);
        break;
      }
    }
    return trial.conclude();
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

  void note_budget(const PairedTrial& trial, Seconds budget) {
    report_.notes.push_back(fmt::format(
        "The budget of {}{} ended after {}.{}", format_duration(budget),
        plan_.suite.name.empty() ? "" : " for " + plan_.suite.name,
        counted(std::size_t(trial.rounds()), "round"),
        trial.rounds() < stats::LookSchedule::fewest_for_a_change
            ? R"( That shows only large changes: raise the budget, or set mode = "single" to judge by history.)"
            : ""));
  }

  /// False when a process failed, which ends the measurement.
  bool run_round(PairedTrial& trial, RoundOrder& order, const Selection& selection) {
    Sides<ResultSet> round;
    for (const Side side : order.next()) round[side] = run_side(side, selection);
    if (out_of_time_) return false;
    const bool failed = failure_.previous || failure_.current;
    // Half a round is no evidence, but the first one at least tells which benchmarks there are.
    if (!failed || trial.rounds() == 0) trial.add_round(round);
    for (const Side side : both_sides) {
      if (failure_[side]) trial.fail_undecided(side, *failure_[side]);
    }
    return !failed;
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
  Sides<std::optional<std::string>> failure_;
  bool errors_reported_ = false;
  bool out_of_time_ = false;
};

}  // namespace

bool measure_suite(Session& session, Sides<Program*> programs, const RoundPlan& plan, const History& history,
                   Report& report) {
  const auto locks = session.lock_for_measuring();
  SuiteMeasurement measurement(session, programs, plan, report);
  const bool paired =
      plan.suite.mode == Mode::paired && programs.previous != nullptr && programs.current != nullptr;
  auto rows = paired ? measurement.paired_rounds() : measurement.single_pass(history);
  if (rows) std::ranges::move(*rows, std::back_inserter(report.rows));
  return rows.has_value();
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
