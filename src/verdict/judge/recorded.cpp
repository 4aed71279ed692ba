#include "verdict/judge/recorded.hpp"

#include <algorithm>
#include <cmath>
#include <set>
#include <utility>

#include <fmt/core.h>

#include "core/util/text.hpp"
#include "verdict/judge/conclusion.hpp"
#include "verdict/judge/unpaired.hpp"

namespace benchgate {
namespace {

/// The action stored a Go benchmark's time twice, when its line had several metrics.
void drop_go_duplicates(ResultSet& previous, const ResultSet& current) {
  std::set<std::string> names;
  for (const Result& result : current.benchmarks) names.insert(result.id.name);
  std::set<std::string> earlier;
  for (const Result& result : previous.benchmarks) earlier.insert(result.id.name);
  std::erase_if(previous.benchmarks, [&](const Result& result) {
    return !names.contains(result.id.name) && earlier.contains(result.id.name + " - ns/op");
  });
}

struct Disagreement {
  std::size_t judged = 0;
  std::size_t false_alerts = 0;
  std::size_t missed = 0;
};

void apply_lines(Row& row, AlertLines lines, Disagreement& tally) {
  if (!row.value.previous || !row.value.current || *row.value.previous < 0 || *row.value.current < 0) return;
  const double quotient =
      row.value.current == row.value.previous ? 1 : *row.value.current / *row.value.previous;
  const double worsening = row.metric.better == Better::lower ? quotient : 1 / quotient;
  const Verdict by_history =
      std::exchange(row.verdict, worsening > lines.alert                      ? Verdict::regressed
                                 : 1 / worsening > std::max(1.0, lines.alert) ? Verdict::improved
                                                                              : Verdict::unchanged);
  const bool alerts = row.verdict == Verdict::regressed;
  if (alerts) row.gated = row.gated && worsening > lines.fail;
  row.threshold = std::max(0.0, lines.alert - 1);
  row.interval.reset();
  row.unresolved = false;
  if (std::exchange(row.basis, Basis::threshold) != Basis::history || !row.ratio) return;

  ++tally.judged;
  const bool regressed = by_history == Verdict::regressed;
  tally.false_alerts += alerts && !regressed ? 1 : 0;
  tally.missed += regressed && !alerts ? 1 : 0;
  if (alerts || regressed)
    row.note = regressed ? "history says: a real regression" : "history says: within its usual noise";
  // So that it shows at the top, without failing anything.
  row.history_disagrees = regressed && !alerts;
  if (row.history_disagrees) row.verdict = Verdict::inconclusive;
}

std::string advice(const Disagreement& tally) {
  if (tally.judged == 0)
    return "The alert threshold gave these verdicts. Once five commits are recorded, drop it, and each "
           "benchmark's history will.";
  const std::string opinion =
      tally.false_alerts + tally.missed == 0
          ? "History agrees with them."
          : fmt::format("History puts {} down to noise, and finds {} below the line.",
                        counted(tally.false_alerts, "alert"), counted(tally.missed, "regression"));
  return fmt::format(
      "The alert threshold gave these verdicts. {} Drop the alert-threshold line to judge each benchmark by "
      "its own history.",
      opinion);
}

}  // namespace

void judge_recorded(Report& report, const ResultSet& results, History history, const Policy& policy,
                    std::optional<AlertLines> lines) {
  if (results.testbed.starts_epoch_after(history.testbed)) {
    report.notes.emplace_back(
        "The device, its driver or the toolkit has changed, so earlier results are no baseline.");
    history = {};
  }
  if (history.differs_in_sampling(results.benchmarks.front().id.suite, Sampling::own)) {
    report.notes.emplace_back(
        "benchgate shortened the earlier results' benchmarks, so they are no baseline.");
    history = {};
  }
  Sides<Observations> sides;
  sides.current.add(results);
  if (!history.commits.empty()) {
    report.revision.previous.commit = history.commits.back();
    ResultSet previous = history.results_at(history.commits.size() - 1, results.benchmarks.front().id.suite);
    drop_go_duplicates(previous, results);
    sides.previous.add(previous);
  }
  Policy judging = policy;
  if (lines) judging.rules.push_back({.fail_at = 0});
  report.rows = judge_unpaired(sides, history, judging);
  if (lines && !history.commits.empty()) {
    Disagreement tally;
    for (Row& row : report.rows) apply_lines(row, *lines, tally);
    report.notes.push_back(advice(tally));
  }
  conclude(report, policy, history.commits.empty() ? EmptyReason::no_baseline : EmptyReason::none);
}

}  // namespace benchgate
