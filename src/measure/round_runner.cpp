#include "measure/round_runner.hpp"

#include <algorithm>
#include <random>
#include <utility>

#include <fmt/core.h>

#include "judge/paired.hpp"
#include "model/glob.hpp"
#include "model/text.hpp"

namespace benchgate {

RoundRunner::RoundRunner(Session& session, Sides<Program*> programs, const RoundPlan& plan, Report& report)
    : session_(session),
      programs_(programs),
      plan_(plan),
      report_(report),
      watch_(session, plan.suite.name),
      // The rest of the job's time is left for reporting and for later suites to show what they can.
      budget_(std::min(plan.suite.budget, 0.8 * session.remaining())),
      deadline_(session.elapsed() + budget_) {}

bool RoundRunner::is_wanted(const std::string& name, Side side) const {
  if (name_selected(plan_.filters, name)) return true;
  return side == Side::previous && std::ranges::any_of(plan_.policy.renames, [&](const Rename& rename) {
           const auto new_name = renamed(rename, name);
           return new_name && name_selected(plan_.filters, *new_name);
         });
}

void RoundRunner::apply_filters(ResultSet& results, Side side) const {
  std::erase_if(results.benchmarks, [&](const Result& result) { return !is_wanted(result.id.name, side); });
}

Selection RoundRunner::filtered_selection() {
  if (plan_.filters.empty()) return std::nullopt;
  std::set<std::string> wanted;
  for (const Side side : both_sides) {
    if (programs_[side] == nullptr) continue;
    const Selection listed = programs_[side]->list();
    if (!listed) return std::nullopt;
    for (const std::string& name : *listed) {
      if (is_wanted(name, side)) wanted.insert(name);
    }
  }
  return wanted;
}

bool RoundRunner::can_narrow() const {
  return std::ranges::all_of(
      both_sides, [&](Side side) { return programs_[side] == nullptr || programs_[side]->can_narrow(); });
}

/// Random, but each side goes first once in every two rounds, so that an effect of order cancels.
std::array<Side, 2> RoundRunner::next_order() {
  std::random_device random;
  current_first_ =
      watch_.screen().rounds() % 2 == 0 ? std::bernoulli_distribution()(random) : !current_first_;
  return current_first_ ? std::array{Side::current, Side::previous} : both_sides;
}

Sides<ResultSet> RoundRunner::run_round(const Selection& selection, const std::string& stage) {
  const std::string& suite = plan_.suite.name;
  session_.report_progress(fmt::format("Measuring{}{}: {}", suite.empty() ? "" : " ", suite, stage));
  round_time_ = {};
  problems_before_round_ = report_.problems.size();
  Sides<ResultSet> results;
  watch_.watch_round(next_order(), [&](Side side) {
    const Seconds started = session_.elapsed();
    results[side] = run_side(side, selection);
    round_time_ += session_.elapsed() - started;
  });
  return results;
}

ResultSet RoundRunner::run_side(Side side, const Selection& selection) {
  if (programs_[side] == nullptr || out_of_time_) return {};
  try {
    ResultSet results = programs_[side]->run(selection);
    apply_filters(results, side);
    if (side == Side::current) keep_errors_and_testbed(results);
    return results;
  } catch (const CommandFailure& failure) {
    // Running out of time is the job's fault, not a benchmark's.
    out_of_time_ = session_.remaining() <= Seconds(0);
    if (!out_of_time_) failure_[side] = "its process failed";
    report_.problems.push_back({plan_.suite.name, out_of_time_ ? std::nullopt : std::optional(side),
                                Step::run, failure.what(), failure.log()});
    return {};
  }
}

void RoundRunner::keep_errors_and_testbed(const ResultSet& results) {
  if (report_.testbed.device.empty()) {
    report_.testbed = {report_.testbed.name, results.testbed.device, results.testbed.driver,
                       results.testbed.toolkit};
  }
  const auto errors =
      static_cast<std::size_t>(std::ranges::count(results.benchmarks, Status::failed, &Result::status));
  if (errors == 0 || std::exchange(errors_reported_, true)) return;
  report_.problems.push_back({plan_.suite.name, Side::current, Step::benchmark,
                              counted(errors, "benchmark") + " reported an error",
                              log_tail(programs_.current->log())});
}

bool RoundRunner::met_competition() const {
  return !plan_.suite.keep_disturbed && !out_of_time_ && watch_.screen().had_competition(latest_round());
}

void RoundRunner::forget_round_problems() {
  while (report_.problems.size() > problems_before_round_) {
    if (report_.problems.back().step == Step::benchmark) errors_reported_ = false;
    report_.problems.pop_back();
  }
}

bool RoundRunner::await_next_round() {
  stayed_busy_ = !plan_.suite.keep_disturbed && !watch_.wait_until_quiet(deadline_ - round_time_);
  return !stayed_busy_ && session_.elapsed() + round_time_ <= deadline_;
}

bool RoundRunner::prepare_repeat() {
  if (!await_next_round()) return false;
  failure_ = {};
  forget_round_problems();
  return true;
}

std::string RoundRunner::budget_phrase() const {
  return "budget of " + format_duration(budget_) +
         (plan_.suite.name.empty() ? "" : " for " + plan_.suite.name);
}

void RoundRunner::note_end_of_budget(int rounds_counted) {
  if (stayed_busy_) return;
  report_.notes.push_back(fmt::format(
      "The {} ended after {}.{}", budget_phrase(), counted(std::size_t(rounds_counted), "round"),
      rounds_counted < stats::LookSchedule::fewest_for_a_change
          ? R"( That shows only large changes: raise the budget, or set mode = "single" to judge by history.)"
          : ""));
}

void RoundRunner::report_conditions() {
  watch_.complete(report_.testbed);
  std::ranges::move(watch_.screen().records(), std::back_inserter(report_.gpu_rounds));
  std::ranges::move(watch_.screen().notes(), std::back_inserter(report_.notes));
  if (!stayed_busy_) return;
  report_.notes.push_back(fmt::format(
      "Other work kept the GPU busy until the {} ended. Run again when it is free, or set keep_disturbed.",
      budget_phrase()));
}

}  // namespace benchgate
