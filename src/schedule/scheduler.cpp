#include "schedule/scheduler.hpp"

#include <algorithm>

#include "model/text.hpp"

namespace benchgate {
namespace {

/// The rest of the job's time is left for reporting, and for later suites to show what they can.
constexpr double most_of_job = 0.8;

/// The budget is a limit, and people wait for the verdict. Rounds that can no longer change it get this part
/// of the budget after the first look, which is 40 s of the default.
constexpr double clearing_share = 1.0 / 15;

bool has_failure(const RoundOutcome& outcome) {
  return outcome.sides.previous.failure || outcome.sides.current.failure;
}

}  // namespace

Scheduler::Scheduler(RoundPlan plan, Setup setup)
    : plan_(std::move(plan)),
      setup_(std::move(setup)),
      random_(setup_.seed),
      filter_(plan_.suite.name),
      trial_(plan_.policy, plan_.share, plan_.suite.max_rounds, plan_.retire),
      budget_(std::min(plan_.suite.budget, most_of_job * setup_.job_time)) {
  request_round();
}

bool Scheduler::is_paired() const {
  return plan_.suite.mode == Mode::paired && setup_.has_program.previous && setup_.has_program.current;
}

bool Scheduler::is_finished() const {
  if (!is_paired()) return last_.has_value();
  const bool has_time_to_clear = elapsed_ - first_look_at_ < clearing_share * budget_;
  return trial_.rounds() > 0 &&
         (!trial_.needs_more_rounds(has_time_to_clear) || trial_.rounds() == plan_.suite.max_rounds);
}

bool Scheduler::had_competition(std::size_t round) const {
  return !plan_.suite.keep_disturbed && filter_.had_competition(round);
}

bool Scheduler::counts(std::size_t round) const {
  // One pass cannot show what is usual, so only other work spoils it.
  if (!is_paired()) return !had_competition(round);
  return plan_.suite.keep_disturbed || filter_.accepts(round);
}

void Scheduler::record(RoundOutcome outcome) {
  const Selection selection = request_.value().selection;
  elapsed_ += outcome.elapsed;
  if (outcome.gpu_stayed_busy) return end(Ending::gpu_stayed_busy);
  filter_.add(outcome.gpu);
  if (outcome.out_of_time) {
    problems_.push_back(
        {plan_.suite.name, std::nullopt, Step::run, outcome.out_of_time->message, outcome.out_of_time->log});
    return end(Ending::out_of_time);
  }
  for (const Side side : both_sides) {
    std::erase_if(outcome.sides[side].results.benchmarks,
                  [&](const Result& result) { return !plan_.wants(result.id.name, side); });
  }
  if (testbed_.device.empty()) testbed_ = outcome.sides.current.results.testbed;

  const std::size_t number = filter_.rounds() - 1;
  const bool missed_selection =
      outcome.sides.previous.missed_selection || outcome.sides.current.missed_selection;
  if (!has_failure(outcome) && !missed_selection) cost_.add(selection, outcome);
  if (is_paired() && has_failure(outcome)) {
    // Other work may have taken the memory that the process needed.
    if (had_competition(number)) return request_round();
    note_problems(outcome);
    last_ = std::move(outcome);
    return end(Ending::failed);
  }
  if (missed_selection) {
    if (!had_competition(number)) narrowing_failed_ = true;
    return request_round();
  }
  held_.emplace(number, Round{selection, std::move(outcome)});
  admit_rounds();
  is_finished() ? end(Ending::decided) : request_round();
}

void Scheduler::admit_rounds() {
  for (auto entry = held_.begin(); entry != held_.end() && !is_finished();) {
    const auto& [number, round] = *entry;
    if (!counts(number)) {
      ++entry;
      continue;
    }
    filter_.mark_kept(number);
    note_problems(round.outcome);
    if (is_paired()) {
      trial_.add_round(round.outcome.results(), round.selection);
      if (trial_.rounds() == 1) set_aside_slow_benchmarks();
    } else {
      last_ = round.outcome;
    }
    if (trial_.rounds() <= stats::first_look) first_look_at_ = elapsed_;
    entry = held_.erase(entry);
  }
}

void Scheduler::note_problems(const RoundOutcome& outcome) {
  for (const Side side : both_sides) {
    if (const auto& failure = outcome.sides[side].failure)
      problems_.push_back({plan_.suite.name, side, Step::run, failure->message, failure->log});
  }
  const SideOutcome& current = outcome.sides.current;
  const auto errors = std::ranges::count(current.results.benchmarks, Status::failed, &Result::status);
  if (errors == 0 || std::ranges::count(problems_, Step::benchmark, &Problem::step) > 0) return;
  problems_.push_back({plan_.suite.name, Side::current, Step::benchmark,
                       counted(static_cast<std::size_t>(errors), "benchmark") + " reported an error",
                       current.log});
}

void Scheduler::set_aside_slow_benchmarks() {
  if (!setup_.can_narrow || !plan_.retire) return;
  slow_ = cost_.too_slow_for(budget_);
  // Nobody could know that they were slow before they ran, and they must not leave the others without rounds.
  refund_ = std::min(cost_.known_cost(slow_), most_of_job * setup_.job_time - budget_);
}

Selection Scheduler::next_selection() const {
  if (!setup_.can_narrow || narrowing_failed_) return std::nullopt;
  if (trial_.rounds() == 0) return setup_.filtered;
  std::set<std::string> quick;
  std::set<std::string> slow;
  for (const auto& [id, benchmark] : trial_.benchmarks()) {
    if (benchmark.is_open())
      (slow_.contains(id.name) ? slow : quick).insert({id.name, benchmark.previous_name});
  }
  // The slow ones get what the others have left of the budget.
  if (quick.empty()) return slow;
  const bool is_everything = slow.empty() && trial_.undecided() == trial_.benchmarks().size();
  return is_everything && plan_.filters.empty() ? std::nullopt : Selection(quick);
}

void Scheduler::request_round() {
  RoundRequest request{.selection = next_selection()};
  // Random, but each side goes first once in every two rounds, so that an effect of order cancels.
  const bool current_first =
      filter_.rounds() % 2 == 0 ? random_() % 2 == 0 : request_->order[0] != Side::current;
  if (current_first) request.order = {Side::current, Side::previous};
  // The first whole round always runs.
  if (trial_.rounds() > 0 || !held_.empty() ||
      (filter_.rounds() > 0 && had_competition(filter_.rounds() - 1))) {
    const Seconds slack = time_left() - cost_.of(request.selection);
    if (slack < Seconds(0)) return end(Ending::out_of_budget);
    if (!plan_.suite.keep_disturbed && filter_.gpu_is_used()) request.longest_wait = slack;
  }
  request_ = std::move(request);
}

Seconds Scheduler::time_left() const {
  return budget_ + refund_ - elapsed_;
}

void Scheduler::end(Ending ending) {
  ending_ = ending;
  request_.reset();
  if (ending == Ending::failed || ending == Ending::decided) return;
  filter_.close();
  admit_rounds();
}

}  // namespace benchgate
