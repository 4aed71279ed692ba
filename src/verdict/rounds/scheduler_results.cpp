// How the scheduler's state becomes rows, notes and a line of progress.

#include <algorithm>

#include <fmt/format.h>

#include "core/util/text.hpp"
#include "verdict/judge/unpaired.hpp"
#include "verdict/rounds/scheduler.hpp"
#include "verdict/stats/sequential_test.hpp"

namespace benchgate {
namespace {

constexpr const char* process_failed = "its process failed";

/// The rows of a round that cannot be trusted: they tell which benchmarks there are, and no more.
std::vector<Row> without_evidence(const Sides<Observations>& sides, const Policy& policy) {
  std::vector<Row> rows;
  for (const Pairing& pairing : pair_up(sides.previous, sides.current, policy.renames)) {
    Draft draft = draft_row(pairing, Basis::threshold, policy);
    Evidence& evidence = draft.evidence;
    // Other work may have caused a failure too.
    if (evidence.status.current == Status::failed) evidence.status.current = Status::ok;
    evidence = {.metric = evidence.metric,
                .status = evidence.status,
                .can_clear = false,
                .remark = Reason::gpu_disturbed};
    draft.samples = {};
    draft.noise = {};
    rows.push_back(finish_row(std::move(draft)));
  }
  return rows;
}

/// "a, b, c and 2 more".
std::string some_of(const std::vector<std::string>& names) {
  constexpr std::size_t most = 3;
  const auto shown = std::span(names).first(std::min(most, names.size()));
  return fmt::format("{}{}", fmt::join(shown, ", "),
                     names.size() > most ? fmt::format(" and {} more", names.size() - most) : "");
}

}  // namespace

std::string Scheduler::progress() const {
  if (search_)
    return fmt::format("looking for the benchmarks that fail on the {} side", name_of(search_->side));
  if (!is_paired()) return "one pass";
  if (window_) {
    return fmt::format(
        "{} in windows of {:.2g} s",
        windows_.are_owed() ? "checking the short samples" : "measuring the rows that differed again",
        window_->length.count());
  }
  std::string text = fmt::format("round {} of at most {}", trial_.rounds() + 1, plan_.suite.max_rounds);
  if (failures_in_a_row_ > 0) text += ", repeated after a failure";
  // A benchmark may have several rows, such as its two times and its memory.
  std::set<std::string> all;
  std::set<std::string> undecided;
  std::set<std::string> regressions;
  for (const auto& [id, benchmark] : trial_.benchmarks()) {
    all.insert(id.name);
    if (benchmark.is_open()) undecided.insert(id.name);
    if (benchmark.row && benchmark.row->verdict == Verdict::regressed && !benchmark.row->is_detail)
      regressions.insert(id.name);
  }
  if (trial_.rounds() > 0 && plan_.retire)
    text += fmt::format(", {} of {} undecided", undecided.size(), all.size());
  text += fmt::format(
      ", at most {} left",
      format_duration(std::chrono::floor<std::chrono::seconds>(std::max(time_left(), Seconds(0)))));
  std::vector<std::string> names(regressions.size());
  std::ranges::transform(regressions, names.begin(),
                         [](const std::string& name) { return abbreviate(name, 100); });
  if (!names.empty())
    text += fmt::format("; {} so far: {}", counted(names.size(), "regression"), some_of(names));
  return text;
}

SuiteOutcome Scheduler::conclude(const History& history, const ResultSet& baseline) const {
  PairedTrial trial = trial_;
  const bool only_disturbed = trial.rounds() == 0 && !held_.empty() && ending_ != Ending::failed;
  // Such rounds are no evidence, but at least tell which benchmarks there are.
  if (only_disturbed) trial.add_round(held_.rbegin()->second.outcome.results());
  if (ending_ == Ending::failed && trial.rounds() == 0) trial.add_round(failed_round_.results());

  std::vector<Row> rows;
  const auto has_failed = [&](Side side) {
    return ending_ == Ending::failed && failed_round_.sides[side].failure;
  };
  if (only_disturbed) {
    rows = without_evidence(with_baseline(trial.observations(), baseline), plan_.policy);
  } else if (is_paired()) {
    for (const Side side : both_sides) {
      if (has_failed(side)) trial.fail_undecided(side, process_failed);
    }
    rows = windows_.conclude(trial);
  } else if (trial.rounds() > 0) {
    rows = single_rows(with_baseline(trial.observations(), baseline), has_failed(Side::current), history);
  }
  return {rows, problems(rows), notes(), filter_.records(), testbed_};
}

Sides<Observations> Scheduler::with_baseline(Sides<Observations> sides, ResultSet baseline) const {
  if (!setup_.has_program.previous) {
    std::erase_if(baseline.benchmarks,
                  [&](const Result& result) { return !plan_.wants(result.id.name, Side::previous); });
    sides.previous = Observations({&baseline, 1});
  }
  return sides;
}

std::vector<Row> Scheduler::single_rows(Sides<Observations> sides, bool has_failed,
                                        const History& history) const {
  for (const auto& [id, observed] : sides.previous.benchmarks()) {
    if (has_failed) sides.current.mark_crashed(id, process_failed);
  }
  return judge_unpaired(sides, history, plan_.policy, plan_.share);
}

std::vector<Problem> Scheduler::problems(const std::vector<Row>& rows) const {
  const auto failures = [&](Side side, const BenchmarkId& id) {
    const auto& observed = trial_.observations()[side].benchmarks();
    return observed.contains(id) ? observed.at(id).failures : 0;
  };
  // A benchmark that fails now and then on both sides is flaky, and no problem of this change's.
  const auto errors = std::ranges::count_if(rows, [&](const Row& row) {
    // Its failure was reported under another name.
    if (row.verdict == Verdict::failed && !trial_.observations().current.benchmarks().contains(row.id))
      return !error_log_.empty();
    return failures(Side::current, row.id) > 0 &&
           (row.verdict == Verdict::failed || failures(Side::previous, row.id) == 0);
  });
  std::vector<Problem> problems = problems_;
  if (errors > 0) {
    problems.push_back({plan_.suite.name, Side::current, Step::benchmark,
                        counted(static_cast<std::size_t>(errors), "benchmark") + " reported an error",
                        error_log_});
  }
  return problems;
}

std::vector<std::string> Scheduler::notes() const {
  const std::string& suite = plan_.suite.name;
  const std::string budget = "budget of " + format_duration(budget_) + (suite.empty() ? "" : " for " + suite);
  std::vector<std::string> notes;
  if (ending_ == Ending::out_of_budget && is_paired()) {
    notes.push_back(fmt::format(
        "The {} ended after {}.{}", budget, counted(std::size_t(trial_.rounds()), "round"),
        trial_.rounds() < stats::fewest_for_a_change && trial_.undecided() > slow_.size()
            ? R"( That shows only large changes: raise the budget, or set mode = "single" to judge by history.)"
            : ""));
  }
  if (windows_.are_owed() && (ending_ == Ending::decided || ending_ == Ending::out_of_budget)) {
    notes.push_back(fmt::format(
        "The {} left no time for longer windows, so a cost that comes only now and then may be missed.",
        budget));
  }
  std::map<int, std::vector<std::string>> slow_by_rounds;
  for (const auto& [id, benchmark] : trial_.benchmarks()) {
    if (slow_.contains(id.name) && benchmark.is_open()) slow_by_rounds[benchmark.rounds].push_back(id.name);
  }
  for (const auto& [rounds, names] : slow_by_rounds) {
    notes.push_back(fmt::format("Too slow to run in every round within the {}, and so judged by {}: {}.",
                                budget,
                                rounds == 1 ? "one value a side and the unpaired threshold"
                                            : counted(std::size_t(rounds), "paired round"),
                                some_of(names)));
  }
  for (const auto& [cause, count] : repeats_) {
    notes.push_back(fmt::format("Repeated {}{}, because {}.", counted(count, "round"),
                                suite.empty() ? "" : " of " + suite, cause));
  }
  if (narrowing_failed_) {
    notes.push_back(
        fmt::format("{} did not run just the benchmarks that benchgate selected, so it was run whole.",
                    suite.empty() ? "The program" : "The program of " + suite));
  }
  std::ranges::move(filter_.notes(), std::back_inserter(notes));
  if (ending_ == Ending::gpu_stayed_busy) {
    notes.push_back(fmt::format(
        "Other work kept the GPU busy until the {} ended. Run again when it is free, or set keep_disturbed.",
        budget));
  }
  return notes;
}

}  // namespace benchgate
