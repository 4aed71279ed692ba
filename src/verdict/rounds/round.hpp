#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "core/model/project.hpp"
#include "verdict/rounds/disturbance_filter.hpp"
#include "verdict/rounds/paired_trial.hpp"

// What goes into the scheduler, and what comes out.

namespace benchgate {

/// How to measure and judge one suite.
struct RoundPlan {
  /// Of the suite, only `name`, `mode`, `budget`, `max_rounds`, `run_timeout` and `keep_disturbed` matter to
  /// the scheduler.
  Suite suite;
  Policy policy;
  std::vector<std::string> filters;
  /// This suite's part of the report's false-alarm rate.
  double share = 1;
  /// Off for calibration, where every benchmark runs in every round.
  bool retire = true;

  /// Whether the user's filters select this benchmark, under this name or the one that a rename gives it.
  bool wants(const std::string& name, Side side) const;
};

/// When a process counts as hung. The suite's `run_timeout` applies as well.
struct HangLimit {
  /// The longest process that has worked, in this round or an earlier one.
  Seconds longest{0};
  /// What applies until one has.
  Seconds without_precedent = Seconds::max();
  /// False when a process may take all of `run_timeout`.
  bool applies = true;

  Seconds timeout() const;
};

/// A longer stretch than a shortened benchmark usually runs for.
struct Window {
  Seconds length{0};
  /// The benchmarks of which one call nearly fills it. That call may be mostly set-up, as a few more would
  /// show.
  std::set<std::string> slow_calls;
};

struct RoundRequest {
  std::array<Side, 2> order = both_sides;
  /// Both sides run the same set, since what runs before a benchmark affects it.
  Selection selection;
  /// Set while looking for the benchmarks that bring down that side's process. The other side does not run.
  std::optional<Side> only;
  HangLimit hang_limit;
  /// If other work has the GPU, wait this long at most for it to end. Empty to start at once.
  std::optional<Seconds> longest_wait;
  /// Empty for the suite's usual sampling.
  std::optional<Window> window;
};

struct ProcessFailure {
  std::string message;
  /// The end of its output.
  std::string log;
};

struct SideOutcome {
  ResultSet results;
  /// The process crashed, hung or left no results.
  std::optional<ProcessFailure> failure;
  /// It did not run all of the selection. If it also failed, it may have refused the selection.
  bool missed_selection = false;
  /// After a failure, the benchmarks that it could be asked to run.
  std::set<std::string> selectable;
  /// Those are not from a whole list of its own, so it may have more.
  bool may_have_more = false;
  Seconds duration{0};
  /// The end of its output, if a benchmark reported an error.
  std::string log;
};

struct RoundOutcome {
  Sides<SideOutcome> sides;
  /// Of the two sides' processes.
  Seconds duration{0};
  /// That, and any waiting for the GPU.
  Seconds elapsed{0};
  /// How long another round would first wait for its processes to start.
  Seconds next_wait{0};
  RoundSamples gpu;
  /// Other work kept the GPU, so nothing ran.
  bool gpu_stayed_busy = false;
  /// The whole job passed its time limit, which is no benchmark's fault.
  std::optional<ProcessFailure> out_of_time;

  Sides<ResultSet> results() const { return {sides.previous.results, sides.current.results}; }
};

/// One suite's part of a report.
struct SuiteOutcome {
  std::vector<Row> rows;
  std::vector<Problem> problems;
  std::vector<std::string> notes;
  std::vector<GpuRound> gpu_rounds;
  Testbed testbed;
  /// Empty if nothing was run.
  std::optional<SuiteMethod> method;
  Libraries previous_libraries;
};

}  // namespace benchgate
