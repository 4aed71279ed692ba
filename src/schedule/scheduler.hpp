#pragma once

#include <cstdint>
#include <map>
#include <random>

#include "model/history.hpp"
#include "schedule/round.hpp"
#include "schedule/round_cost.hpp"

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

  /// A line about the next round: what is undecided, the time left, and any regression so far.
  std::string progress() const;

  /// What the current side has said that it ran on.
  const Testbed& testbed() const { return testbed_; }

  /// A single pass is judged with the help of `history`. If the previous side has no program, `baseline`
  /// stands in for it.
  SuiteOutcome conclude(const History& history = {}, const ResultSet& baseline = {}) const;

 private:
  enum class Ending { decided, out_of_budget, gpu_stayed_busy, failed, out_of_time };

  struct Round {
    Selection selection;
    RoundOutcome outcome;
  };

  bool is_paired() const;
  bool is_finished() const;
  bool had_competition(std::size_t round) const;
  bool counts(std::size_t round) const;
  void admit_rounds();
  void note_problems(const RoundOutcome& outcome);
  void set_aside_slow_benchmarks();
  Selection next_selection() const;
  void request_round();
  Seconds time_left() const;
  void end(Ending ending);

  std::vector<Row> paired_rows() const;
  std::vector<Row> single_rows(const History& history, const ResultSet& baseline) const;
  std::vector<std::string> notes() const;

  RoundPlan plan_;
  Setup setup_;
  std::mt19937_64 random_;
  DisturbanceFilter filter_;
  PairedTrial trial_;
  RoundCost cost_;

  std::optional<RoundRequest> request_;
  Ending ending_ = Ending::decided;
  Seconds budget_;
  Seconds elapsed_{0};
  Seconds first_look_at_{0};
  /// What the slow benchmarks took in the first round, which is not charged to the budget.
  Seconds refund_{0};
  std::set<std::string> slow_;
  bool narrowing_failed_ = false;

  /// The rounds that do not count, or not yet, by their number.
  std::map<std::size_t, Round> held_;
  /// The round that counts, if there is only a single pass. Otherwise a round that failed.
  std::optional<RoundOutcome> last_;
  std::vector<Problem> problems_;
  Testbed testbed_;
};

}  // namespace benchgate
