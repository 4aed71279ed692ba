#pragma once

#include <map>
#include <optional>
#include <string>

#include "core/model/work.hpp"
#include "core/util/units.hpp"
#include "verdict/judge/paired.hpp"

namespace benchgate {

/// What more rounds could do for a benchmark, from the least pressing to the most.
enum class Need {
  none,
  /// Many more would clear it. That is worth it only if there are many such benchmarks.
  clear_slowly,
  /// A few more would clear it.
  clear_soon,
  /// They would show on which side of a large slowdown, or of `fail_at`, it lies.
  rule_out_large_slowdown,
  /// It has had too few, or they would confirm a change.
  decide,
};

/// Where one benchmark stands.
struct Standing {
  /// What the previous side calls it.
  std::string previous_name;
  /// The rounds that it was asked to run in.
  int rounds = 0;
  Need need = Need::decide;
  /// Its ratio changed when it ran without the others, so only whole rounds count for it.
  bool needs_whole_rounds = false;
  /// From its latest look.
  std::optional<Row> row;
  Work work = Work::unknown;

  bool is_at_look() const;
  bool is_open() const { return need != Need::none; }
};

using Standings = std::map<BenchmarkId, Standing>;

/// The only code that says whether a row, and so a suite, needs more rounds.
class StoppingRule {
 public:
  /// Unless `retires` is set, every benchmark runs in every round, and the only look is the last one.
  StoppingRule(int max_rounds, Seconds budget, bool retires = true)
      : max_rounds_(max_rounds), budget_(budget), retires_(retires) {}

  /// Whether to judge a benchmark after this many rounds of its suite.
  bool wants_look(const Standing& standing, int suite_rounds) const;

  /// Whether what that look `found` stands. Between the planned looks, only what raises no alarm does.
  static bool accepts_look(const Standing& found);

  /// `row` is what the draft became.
  Need need_of(const Row& row, const Draft& draft, const std::optional<Outlook>& outlook,
               const Standing& standing) const;

  /// Whether another round is worth its time, and the `next_wait` for its processes to start. Once a suite
  /// has a `least_change`, only the verdict or a change of that size is.
  bool wants_round(const Standings& standings, int suite_rounds, Seconds since_first_look, Seconds next_wait,
                   double least_change) const;

 private:
  Need need_of_undecided(const Row& row, const Draft& draft, const Outlook& outlook, int rounds) const;
  Need need_of_untouched(const Row& row, const Draft& draft, const Outlook& outlook, int rounds) const;
  Need need_to_clear(const Row& row, const Draft& draft, const stats::Estimate& estimate,
                     stats::Estimate optimistic, int rounds) const;
  Need need_for_uneven_cost(const Draft& draft, const Outlook& outlook, int rounds) const;
  /// The round by which a change must be confirmed.
  double horizon() const;

  int max_rounds_;
  Seconds budget_;
  bool retires_;
};

}  // namespace benchgate
