#pragma once

#include <cstdint>
#include <map>

#include "core/model/history.hpp"
#include "verdict/rounds/crash_search.hpp"
#include "verdict/rounds/long_windows.hpp"
#include "verdict/rounds/round.hpp"
#include "verdict/rounds/round_cost.hpp"

namespace benchgate {

/// What is known about a suite's programs before the first round.
struct Setup {
  /// A side has none if the suite is new or was removed, or if its build failed.
  Sides<bool> has_program{true, true};
  bool can_narrow = false;
  /// What the user's filters select, if the programs could list their benchmarks.
  Selection filtered;
  /// What is left of the whole job's time.
  Seconds job_time = Seconds::max();
  /// For the order of the sides.
  std::uint64_t seed = 0;
  /// About how long each shortened row is sampled. Empty if no row needs a longer window.
  std::optional<Seconds> short_length;
  /// Empty without a survey.
  Works works;
};

/// Decides what each round of a suite runs, which rounds count, and when to stop. It does no I/O and has no
/// clock:
///
///     while (const auto request = scheduler.next_round()) scheduler.record(run(*request));
///     const SuiteOutcome outcome = scheduler.conclude();
class Scheduler {
 public:
  Scheduler(RoundPlan plan, Setup setup);

  /// Nothing once the suite is finished.
  const std::optional<RoundRequest>& next_round() const { return request_; }
  /// Takes the outcome of that round.
  void record(RoundOutcome outcome);

  /// There will be no more rounds, and the one under way does not count.
  void interrupt() { end(Ending::interrupted); }

  /// A line about the next round: what is undecided, the time left, and any regression so far.
  std::string progress() const;

  /// What the current side has said that it ran on.
  const Testbed& testbed() const { return testbed_; }

  /// How long the shortened rows' longer window was, if they had one.
  std::optional<Seconds> window_length() const { return windows_.length(); }

  /// A single pass is judged with the help of `history`. If the previous side has no program, `baseline`
  /// stands in for it.
  SuiteOutcome conclude(const History& history = {}, const ResultSet& baseline = {}) const;

 private:
  enum class Ending { decided, out_of_budget, gpu_stayed_busy, failed, out_of_time, interrupted };

  struct Round {
    Selection selection;
    bool is_whole = true;
    RoundOutcome outcome;
  };

  struct Search {
    CrashSearch crashes;
    Side side;
    Seconds elapsed{0};
  };

  bool is_paired() const;
  bool is_finished() const;
  bool had_competition(std::size_t round) const;
  bool counts(std::size_t round) const;
  void admit_rounds();
  void set_aside_slow_benchmarks();
  void limit_clearing();
  Selection next_selection() const;
  void request_round();
  void request_window();
  void record_window(std::size_t number, const RoundOutcome& outcome);
  HangLimit hang_limit() const;
  Seconds time_left() const;
  Seconds time_for_short_rounds() const;
  void exclude_from_budget(Seconds time);
  void end(Ending ending);

  // In scheduler_failures.cpp:
  void handle_failure(const Selection& selection, RoundOutcome outcome);
  void continue_search();
  void limit_to_known_benchmarks(Side side);
  void exclude_culprits();
  void note_recovery();

  // In scheduler_results.cpp:
  Sides<Observations> with_baseline(Sides<Observations> sides, ResultSet baseline) const;
  std::vector<Row> single_rows(Sides<Observations> sides, bool has_failed, const History& history) const;
  std::vector<Problem> problems(const std::vector<Row>& rows) const;
  std::vector<std::string> notes() const;

  RoundPlan plan_;
  Setup setup_;
  DisturbanceFilter filter_;
  Seconds budget_;
  PairedTrial trial_;
  RoundCost cost_;
  LongWindows windows_;
  bool short_rounds_are_over_ = false;
  /// Of the latest round. A search for its crash needs it too.
  std::optional<Window> window_;

  std::optional<RoundRequest> request_;
  Ending ending_ = Ending::decided;
  /// What a whole round runs: all that the user's filters select, less the benchmarks that crash.
  Selection whole_;
  /// The rounds that do not count, or not yet, by their number.
  std::map<std::size_t, Round> held_;

  Seconds elapsed_{0};
  Seconds first_look_at_{0};
  /// When the rounds that every row gets had ended.
  Seconds shared_look_at_{0};
  Seconds next_wait_{0};
  /// What is not charged to the budget: failed rounds, and the slow benchmarks' first.
  Seconds excluded_time_{0};
  Seconds longest_process_{0};
  std::set<std::string> slow_;

  /// The rounds that have failed since one last worked, of which `failed_round_` is the latest.
  int failures_in_a_row_ = 0;
  RoundOutcome failed_round_;
  std::optional<Search> search_;
  bool has_searched_ = false;
  /// How a whole run failed, while a run of only the known benchmarks is being tried.
  std::optional<Problem> unknown_culprit_;
  bool narrowing_failed_ = false;
  /// Why rounds were repeated, and how often.
  std::map<std::string, std::size_t> repeats_;

  std::vector<Problem> problems_;
  /// From the first process in which a benchmark of the current side reported an error.
  std::string error_log_;
  Testbed testbed_;
};

}  // namespace benchgate
