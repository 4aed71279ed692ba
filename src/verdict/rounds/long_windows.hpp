#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>

#include "verdict/rounds/round_cost.hpp"
#include "verdict/rounds/window_gaps.hpp"

namespace benchgate {

/// Checks that shortening has not changed what a suite's rows mean. After the short rounds, each shortened
/// row gets one longer window. A row that differs there gets a second. If that differs in the same way, the
/// row is judged anew, in paired rounds of long windows.
class LongWindows {
 public:
  /// What the short rounds found, and what they have left.
  struct ShortRounds {
    const PairedTrial& trial;
    const RoundCost& cost;
    /// Benchmarks that are too slow for another round.
    const std::set<std::string>& set_aside;
    bool can_narrow = false;
    Seconds elapsed{0};
    Seconds time_left{0};
  };

  struct Pass {
    std::set<std::string> names;
    Window window;
    Seconds cost{0};
  };

  /// Without a `short_length`, for which the harness now samples each row, there are no windows.
  LongWindows(const RoundPlan& plan, Seconds budget, std::optional<Seconds> short_length, Works works = {});

  /// Learns from a short round which rows need a window.
  void note(const Sides<ResultSet>& round);
  /// Whether some rows need a window, and have not had it.
  bool are_owed() const { return stage_ == Stage::first_window && !shortened_.empty(); }

  /// What to run next, if anything. The caller decides whether there is time for it.
  std::optional<Pass> next(const ShortRounds& rounds);
  /// Takes the results of that pass.
  void record(const PairedTrial& short_trial, Sides<ResultSet> results, Seconds elapsed);

  /// The short trial's rows, with long rounds in place of those that misled.
  std::vector<Row> conclude(PairedTrial short_trial) const;

  /// Of the first window, if it has run.
  std::optional<Seconds> length() const { return length_; }
  /// Whether a window has differed, and that is being followed up.
  bool has_suspects() const { return !suspects_.empty(); }
  /// How many times longer a process may take with this window.
  double stretch_of(const Window& window) const { return window.length / short_length_; }

 private:
  enum class Stage { first_window, second_window, rounds };

  std::vector<Pairing> pairings_to_check(const PairedTrial& short_trial) const;
  bool needs_pass(const ShortRounds& rounds, const Pairing& pairing) const;
  Seconds next_length(const ShortRounds& rounds, Seconds short_cost, std::size_t rows) const;
  Seconds cost_of(Seconds length, Seconds short_cost, std::size_t rows) const;
  Seconds length_within(Seconds time, Seconds short_cost, std::size_t rows) const;

  Policy policy_;
  double share_;
  StoppingRule rule_;
  bool is_on_;
  Seconds short_length_;
  /// Without those that are the same, since the few rows that are judged anew share no noise.
  Works works_;

  Stage stage_ = Stage::first_window;
  std::set<std::string> shortened_;
  Pass pass_;
  std::optional<Seconds> length_;
  Seconds first_cost_{0};
  std::map<BenchmarkId, WindowGap> suspects_;
  std::optional<PairedTrial> trial_;
  Seconds since_first_look_{0};
};

}  // namespace benchgate
