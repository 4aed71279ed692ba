#pragma once

#include <array>
#include <optional>
#include <string>

#include "measure/gpu_watch.hpp"
#include "measure/program.hpp"
#include "measure/round_plan.hpp"

namespace benchgate {

/// Runs one suite's rounds on a watched GPU, keeps their budget, and reports what goes wrong in them. It
/// judges nothing.
class RoundRunner {
 public:
  /// A side without a program has no results.
  RoundRunner(Session& session, Sides<Program*> programs, const RoundPlan& plan, Report& report);

  /// The names that the user's filters select, if the programs can list theirs.
  Selection filtered_selection();
  void apply_filters(ResultSet& results, Side side) const;
  bool can_narrow() const;

  /// `stage` is for the progress line.
  Sides<ResultSet> run_round(const Selection& selection, const std::string& stage);

  // Of the latest round:
  std::size_t latest_round() const { return watch_.screen().rounds() - 1; }
  const Sides<std::optional<std::string>>& failure() const { return failure_; }
  /// The job's time, not the suite's budget.
  bool out_of_time() const { return out_of_time_; }
  bool met_competition() const;
  void forget_round_problems();

  /// The next round should take only this part of the time that the latest did.
  void expect_shorter_round(double part) { round_time_ *= part; }
  /// False if the budget does not hold another round, once the GPU is free.
  bool await_next_round();
  /// The same, to run the latest round again. If it can be, what went wrong in it is forgotten.
  bool prepare_repeat();

  GpuWatch& watch() { return watch_; }

  void note_end_of_budget(int rounds_counted);
  void report_conditions();

 private:
  std::array<Side, 2> next_order();
  bool is_wanted(const std::string& name, Side side) const;
  ResultSet run_side(Side side, const Selection& selection);
  void keep_errors_and_testbed(const ResultSet& results);
  std::string budget_phrase() const;

  Session& session_;
  Sides<Program*> programs_;
  const RoundPlan& plan_;
  Report& report_;
  GpuWatch watch_;
  Seconds budget_;
  /// By the session's clock.
  Seconds deadline_;
  /// What the next round is expected to take.
  Seconds round_time_{0};
  std::size_t problems_before_round_ = 0;
  Sides<std::optional<std::string>> failure_;
  bool current_first_ = false;
  bool errors_reported_ = false;
  bool out_of_time_ = false;
  bool stayed_busy_ = false;
};

}  // namespace benchgate
