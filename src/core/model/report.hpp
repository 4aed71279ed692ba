#pragma once

#include <array>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "core/model/code_diff.hpp"
#include "core/model/gpu_round.hpp"
#include "core/model/result.hpp"
#include "core/model/sampling.hpp"
#include "core/model/sides.hpp"

namespace benchgate {

/// In the order in which rows deserve attention.
enum class Verdict { failed, regressed, improved, removed, skipped, added, inconclusive, unchanged };
constexpr auto names_of(Verdict /*tag*/) {
  return std::to_array<std::string_view>(
      {"failed", "regressed", "improved", "removed", "skipped", "new", "inconclusive", "unchanged"});
}

constexpr bool is_change(Verdict verdict) {
  return verdict == Verdict::regressed || verdict == Verdict::improved;
}

enum class ReportVerdict { error, regressed, incomplete, improved, unchanged };
constexpr auto names_of(ReportVerdict /*tag*/) {
  return std::to_array<std::string_view>({"error", "regressed", "incomplete", "improved", "unchanged"});
}

/// The kinds of evidence, strongest first.
enum class Basis { paired, processes, history, sweep, spread, threshold };
constexpr auto names_of(Basis /*tag*/) {
  return std::to_array<std::string_view>({"paired", "processes", "history", "sweep", "spread", "threshold"});
}

/// Bounds on a ratio.
struct Interval {
  double low = 1;
  double high = 1;
  /// The confidence of this one interval, after any adjustment for the rest of the report.
  double confidence = 0;

  /// The largest change, in either direction, that the interval allows.
  double reach() const { return (high * low > 1 ? high : 1 / low) - 1; }
};

struct Explanation;

struct Row {
  BenchmarkId id;
  /// Set when the previous side has it under another name.
  std::string previous_name;
  Verdict verdict = Verdict::inconclusive;
  Basis basis = Basis::threshold;
  Metric metric;
  /// Empty for a side that does not have the benchmark.
  Sides<std::optional<Status>> status;
  Sides<std::optional<double>> value;
  /// Current ÷ previous, whichever direction is better.
  std::optional<double> ratio;
  std::optional<Interval> interval;
  double threshold = 0;
  /// False when a rule says that this row, or a change of this size, must not fail the report.
  bool gated = true;
  /// One value per process. With paired evidence, equal indices are one round, and NaN is a gap.
  Sides<std::vector<double>> samples;
  std::string note;
  /// It would count as a change, but has too few rounds to rule out a benchmark with two speeds.
  bool lacks_rounds = false;
  /// Its history calls it a regression, but the user's alert threshold does not.
  bool history_disagrees = false;
  /// The evidence does not rule out a large slowdown. If the row is gated, the report is incomplete.
  bool unresolved = false;
  Axes axes;
  /// The relative deviation that a side's one file showed.
  Sides<std::optional<double>> noise;
  /// Its `previous_name` differs only because its neighbours do, so its history goes on.
  bool same_identity = false;
  /// Null unless the row changed, and its program uses a GPU.
  std::shared_ptr<const Explanation> explanation;

  bool newly_fails() const { return verdict == Verdict::failed && status.previous == Status::ok; }
  bool breaks_gate() const { return gated && (verdict == Verdict::regressed || newly_fails()); }
  /// An inconclusive row that looks changed.
  bool is_unconfirmed() const { return lacks_rounds || history_disagrees; }
  /// How many times worse the current value is. It is infinite if only one of the two is zero.
  std::optional<double> worsening() const;
  /// The same, at the bad end of the interval.
  std::optional<double> worst_case() const;
};

/// `benchmark` is a process that finished, but reported errors in some of its rows.
enum class Step { setup, prepare, build, run, benchmark };
constexpr auto names_of(Step /*tag*/) {
  return std::to_array<std::string_view>({"setup", "prepare", "build", "run", "benchmark"});
}

/// A command that failed, or a set-up that could not be used.
struct Problem {
  std::string suite;
  std::optional<Side> side;
  Step step = Step::setup;
  std::string message;
  /// The end of the command's output.
  std::string log;
};

struct Revision {
  /// Empty when files or programs are compared.
  std::string commit;
  /// What the user called it: a revision, a file, a command, or "working tree".
  std::string label;
  /// The working tree differed from `commit`.
  bool modified = false;
};

/// `from` and `to` are name patterns with the same number of stars.
struct Rename {
  std::string from;
  std::string to;
};

/// One machine's part of the suites. Both are counted from one.
struct Shard {
  int index = 1;
  int count = 1;
};

struct Report {
  ReportVerdict verdict = ReportVerdict::error;
  /// Whether `fail_on` lets the verdict through.
  bool passed = false;
  Testbed testbed;
  Sides<Revision> revision;
  std::vector<Row> rows;
  std::vector<Problem> problems;
  std::vector<std::string> notes;
  std::vector<Rename> suggested_renames;
  /// One for each set of binaries that was measured in pairs.
  std::vector<CodeDiff> machine_code;
  /// Empty unless the benchmarks ran on a GPU that could be watched.
  std::vector<GpuRound> gpu_rounds;
  /// One for each suite that benchgate ran itself.
  std::vector<SuiteMethod> methods;
  /// The verdicts that would not have passed, so that reports can be merged and gated again.
  std::vector<ReportVerdict> fail_on{ReportVerdict::regressed, ReportVerdict::error};
  Shard shard;
};

struct Summary {
  std::array<std::size_t, names_of(Verdict{}).size()> counts{};
  /// Of current ÷ previous over the rows that have a ratio, inverted where higher is better.
  std::optional<double> geometric_mean;
  std::size_t compared = 0;
  /// The most rounds that any paired row took.
  std::size_t rounds = 0;

  std::size_t operator[](Verdict verdict) const { return counts[static_cast<std::size_t>(verdict)]; }
};

Summary summarise(const Report& report);

/// 0, 1 for a failed gate, or 3 for an error.
int exit_code(const Report& report);

}  // namespace benchgate
