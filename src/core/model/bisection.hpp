#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/model/commit.hpp"
#include "core/model/report.hpp"

namespace benchgate {

/// How a commit compares with an earlier one. A `skipped` one could not be built or run.
enum class Speed { fast, slow, undecided, skipped };
constexpr auto names_of(Speed /*tag*/) {
  return std::to_array<std::string_view>({"fast", "slow", "undecided", "skipped"});
}

struct Probe {
  std::string commit;
  std::string subject;
  /// The good commit, unless this belongs to the search for a further slowdown.
  std::string against;
  Speed speed = Speed::skipped;
  /// Of the sought benchmark that got worst.
  std::optional<double> ratio;
  std::string note;
  /// How many rows it was measured for, and the first of them.
  std::size_t sought = 0;
  BenchmarkId first_sought;
};

/// The search for the commit at which some rows got slower, or began to fail.
struct BisectState {
  /// As between the ends of the first range.
  std::vector<Row> rows;
  /// Each probe is compared with its previous commit.
  Sides<std::string> first_range;
  /// The change came after the previous commit, and no later than the current one.
  Sides<std::string> range;
  /// Commits that could not be built, run or decided.
  std::vector<std::string> skipped;
  /// A step that `fail_at` tolerates is then no culprit.
  bool must_fail_check = false;
};

/// A `range` is left by commits that gave no answer, and a `creep` is too gradual for any one commit to show.
/// A search is `unmeasured` if its confirmation could not be built or run.
enum class BisectEnding { culprit, range, creep, not_reproduced, unmeasured };

/// One slowdown between a bisect's two ends.
struct BisectFinding {
  BisectEnding ending = BisectEnding::culprit;
  /// The commits that may be at fault, oldest first. For a culprit, that one.
  std::vector<Commit> candidates;
  std::vector<Row> rows;
  std::vector<std::string> notes;
  /// Of the comparison that confirmed it.
  Report report;
};

enum class BisectOutcome { found, range, not_slower, error };
constexpr auto names_of(BisectOutcome /*tag*/) {
  return std::to_array<std::string_view>({"found", "range", "not_slower", "error"});
}

struct Bisection {
  /// For `--vary`, the variable's name. Each commit in here is then one of its values.
  std::string variable;
  /// The good commit and the bad one.
  Sides<std::string> ends;
  /// Their comparison.
  Report report;
  /// Those of its rows that got worse.
  std::vector<Row> suspects;
  /// In the order in which they were measured.
  std::vector<Probe> probes;
  /// Oldest first.
  std::vector<BisectFinding> findings;
  std::vector<std::string> notes;

  /// That of the first finding, if there is one.
  BisectOutcome outcome() const;

  /// A commit or a value, for people to read.
  std::string step_name(const std::string& id) const;
  std::string_view noun() const { return variable.empty() ? "commit" : "value"; }
};

/// A sentence on why a search named no culprit. The noun is "commit" or "value".
std::string ending_note(BisectEnding ending, std::string_view noun);

/// benchgate.bisect/1, described by schemas/bisect.schema.json.
std::string bisection_to_json(const Bisection& bisection);

}  // namespace benchgate
