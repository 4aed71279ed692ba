#include "verdict/judge/recorded.hpp"

#include <algorithm>
#include <set>
#include <utility>

#include <fmt/core.h>

#include "core/util/text.hpp"
#include "verdict/judge/conclusion.hpp"
#include "verdict/judge/unpaired.hpp"
#include "verdict/judge/unused_rules.hpp"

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

std::string advice(const std::vector<Row>& rows) {
  const auto count = [&](Reason reason) {
    return std::size_t(std::ranges::count(rows, reason, &Row::reason));
  };
  const std::size_t false_alerts = count(Reason::history_sees_noise);
  const std::size_t missed = count(Reason::below_alert_line);
  if (false_alerts + missed + count(Reason::history_agrees) == 0)
    return "The alert threshold gave these verdicts. Once five commits are recorded, drop it, and each "
           "benchmark's history will.";
  const std::string opinion =
      false_alerts + missed == 0 ? "History agrees with them."
                                 : fmt::format("History puts {} down to noise, and finds {} below the line.",
                                               counted(false_alerts, "alert"), counted(missed, "regression"));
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
        "The device, its driver, the toolkit or a library has changed, so earlier results are no baseline.");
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
  judging.alert_lines = lines;
  report.rows = judge_unpaired(sides, history, judging);
  if (lines && !history.commits.empty()) report.notes.push_back(advice(report.rows));
  note_unused_rules(report, policy);
  conclude(report, policy, history.commits.empty() ? EmptyReason::no_baseline : EmptyReason::none);
}

}  // namespace benchgate
