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

enum class ReportVerdict { error, wrong, regressed, unconfirmed, incomplete, improved, unchanged };
constexpr auto names_of(ReportVerdict /*tag*/) {
  return std::to_array<std::string_view>(
      {"error", "wrong", "regressed", "unconfirmed", "incomplete", "improved", "unchanged"});
}

/// The kinds of evidence, strongest first.
enum class Basis { paired, processes, history, sweep, spread, threshold };
constexpr auto names_of(Basis /*tag*/) {
  return std::to_array<std::string_view>({"paired", "processes", "history", "sweep", "spread", "threshold"});
}

/// What is unusual about a row's evidence. report.schema.json says what each means.
enum class Reason {
  none,
  unit_changed,
  no_ratio,
  direction_differs,
  one_tick,
  too_few_rounds,
  too_few_pairs,
  whole_rounds_only,
  fell_to_zero,
  uneven_cost,
  stray_cost,
  gpu_disturbed,
  conditions_differ,
  sometimes_zero,
  no_lasting_change,
  step_has_not_lasted,
  change_in_history,
  history_agrees,
  history_sees_noise,
  below_alert_line,
  launch_bound,
  short_samples_mislead,
  same_work,
  // These four refuse a gain.
  outputs_differ,
  work_escapes_timer,
  no_gpu_work,
  gain_not_seen
};
constexpr auto names_of(Reason /*tag*/) {
  return std::to_array<std::string_view>({"none",
                                          "unit_changed",
                                          "no_ratio",
                                          "direction_differs",
                                          "one_tick",
                                          "too_few_rounds",
                                          "too_few_pairs",
                                          "whole_rounds_only",
                                          "fell_to_zero",
                                          "uneven_cost",
                                          "stray_cost",
                                          "gpu_disturbed",
                                          "conditions_differ",
                                          "sometimes_zero",
                                          "no_lasting_change",
                                          "step_has_not_lasted",

                                          "change_in_history",
                                          "history_agrees",
                                          "history_sees_noise",
                                          "below_alert_line",
                                          "launch_bound",
                                          "short_samples_mislead",
                                          "same_work",
                                          "outputs_differ",
                                          "work_escapes_timer",
                                          "no_gpu_work",
                                          "gain_not_seen"});
}

/// How many times worse the current value is. It is infinite if only one of the two is zero.
std::optional<double> worsening_of(const Sides<std::optional<double>>& value, const Metric& metric);

/// Bounds on a ratio.
struct Interval {
  double low = 1;
  double high = 1;
  /// The confidence of this one interval, after any adjustment for the rest of the report.
  double confidence = 0;

  /// The largest change, in either direction, that the interval allows.
  double reach() const { return (high * low > 1 ? high : 1 / low) - 1; }
};

/// How many ancestors are tried in the place of a previous commit that does not work.
inline constexpr std::size_t most_fallbacks = 8;

struct Explanation;

struct Row {
  BenchmarkId id;
  /// Set when the previous side has it under another name.
  std::string previous_name;
  /// Set when it does not work at the report's previous commit, so that this ancestor stood in.
  std::string previous_commit;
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
  Reason reason = Reason::none;
  /// The reason and any failures, in words.
  std::string note;
  /// It is inconclusive, but would count as a change if it were not for its reason.
  bool looks_changed = false;
  /// The evidence does not rule out a large slowdown.
  bool unresolved = false;
  /// The evidence points at a large slowdown but cannot confirm it, or the row is newly skipped.
  bool suspected = false;
  Axes axes;
  /// The relative deviation that a side's one file showed.
  Sides<std::optional<double>> noise;
  /// Its `previous_name` differs only because its neighbours do, so its history goes on.
  bool same_identity = false;
  /// The two sides may not measure the same thing.
  bool definition_changed = false;
  /// Null unless the row changed, and its program uses a GPU.
  std::shared_ptr<const Explanation> explanation;
  /// Null unless it ran on both sides of a Python suite.
  std::shared_ptr<const Outputs> outputs;
  /// It only explains other rows, and has no say in the report's verdict.
  bool is_detail = false;

  bool newly_fails() const { return verdict == Verdict::failed && status.previous == Status::ok; }
  /// It works now, but its baseline is broken, so it could hide any slowdown.
  bool lacks_working_baseline() const {
    return status.previous == Status::failed && status.current == Status::ok;
  }
  bool breaks_gate() const { return gated && (verdict == Verdict::regressed || newly_fails()); }
  bool has_outputs(OutputState state) const { return outputs && outputs->state == state; }
  /// It was measured as better, but is not `improved`.
  bool is_refused_gain() const { return reason >= Reason::outputs_differ; }
  bool is_undecided() const { return verdict == Verdict::inconclusive && !is_refused_gain(); }
  /// Undecided for a reason that more rounds or a quieter machine could mend.
  bool is_too_noisy() const {
    return is_undecided() && reason != Reason::launch_bound && reason != Reason::same_work && !is_detail;
  }
  /// It makes the report unconfirmed.
  bool blocks_pass() const { return gated && suspected; }
  bool fails_report() const { return breaks_gate() || blocks_pass(); }
  /// It makes the report incomplete at best. A regression within `fail_at` is not gated, but its rule is.
  bool could_hide_much() const { return unresolved && (gated || verdict == Verdict::regressed); }
  std::optional<double> worsening() const { return worsening_of(value, metric); }
  /// The same, at the bad end of the interval.
  std::optional<double> worst_case() const;
};

/// `benchmark` is a process that finished, but reported errors in some of its rows.
enum class Step { setup, prepare, build, run, benchmark, check };
constexpr auto names_of(Step /*tag*/) {
  return std::to_array<std::string_view>({"setup", "prepare", "build", "run", "benchmark", "check"});
}

/// A command that failed, or a set-up that could not be used.
struct Problem {
  std::string suite;
  std::optional<Side> side;
  Step step = Step::setup;
  std::string message;
  /// The end of the command's output.
  std::string log;

  /// A whole suite, or more, could not be measured.
  bool stops_suite() const { return step != Step::benchmark && step != Step::check; }
  /// The change broke the project's tests.
  bool shows_wrong_code() const { return step == Step::check && side == Side::current; }
};

struct Revision {
  /// Empty when files or programs are compared.
  std::string commit;
  /// What the user called it: a revision, a file, a command, or "working tree".
  std::string label;
  /// The working tree differed from `commit`.
  bool modified = false;
  /// For `--vary`: NAME=VALUE, which all of this side's commands get.
  std::string setting;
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
  /// The suites that this machine was dealt, and those of all the shards as it saw them.
  std::vector<std::string> suites;
  std::vector<std::string> planned;
};

/// A maintainer's decision that what fails a report is meant.
struct Acceptance {
  /// A person, or empty for a label.
  std::string by;
  /// Their reason, or the label's name.
  std::string reason;
  /// No earlier report could be found, so it covers whatever this one holds.
  bool is_unseen = false;
};

/// The options that `benchgate run` needs, besides the two commits, to repeat a job.
struct RunArguments {
  std::vector<std::string> suites;
  std::vector<std::string> filters;
  std::string config;
  std::optional<double> threshold;
  std::optional<double> budget_seconds;
  std::optional<int> max_rounds;
  /// Where to run it, within the repository; empty for the top.
  std::string folder;

  bool operator==(const RunArguments&) const = default;
};

/// The answer to `--expect-faster`: that it is met, or else the first reason why not.
enum class Expectation {
  met,
  check_failed,
  outputs_differ,
  gain_refused,
  regressed,
  not_passed,
  benchmark_lost,
  nothing_improved
};
constexpr auto names_of(Expectation /*tag*/) {
  return std::to_array<std::string_view>({"met", "check_failed", "outputs_differ", "gain_refused",
                                          "regressed", "not_passed", "benchmark_lost", "nothing_improved"});
}

struct ChangedKernel {
  std::string name;
  /// A benchmark of this report launches it.
  bool is_run = false;
};

struct Report {
  ReportVerdict verdict = ReportVerdict::error;
  /// Whether `fail_on`, or an acceptance, lets the verdict through.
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
  /// A signal ended the run, so this holds only the rounds that had finished.
  bool interrupted = false;
  /// One for each job whose results are in here.
  std::vector<RunArguments> arguments;
  /// Set if it passes only for this.
  std::optional<Acceptance> acceptance;
  /// The suites whose `check` passed.
  std::vector<std::string> checked;
  std::optional<Expectation> expectation;
  /// Of the suites that were surveyed.
  std::vector<ChangedKernel> changed_kernels;
  /// The testbed has the current side's.
  Libraries previous_libraries;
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

/// The commits that its rows were compared with: the previous one, and any ancestors that stood in for it.
std::vector<std::string> base_commits(const Report& report);

/// Whether its verdict is a regression, or points at one.
inline bool reports_slowdown(const Report& report) {
  return report.verdict == ReportVerdict::regressed || report.verdict == ReportVerdict::unconfirmed;
}

/// Whether a row improved although neither its outputs nor a `check` showed that it still does its work.
bool has_unchecked_gain(const Report& report);

/// 0, 1 for a failed gate or an unmet expectation, or 3 for an error or an unconfirmed slowdown.
int exit_code(const Report& report);

}  // namespace benchgate
