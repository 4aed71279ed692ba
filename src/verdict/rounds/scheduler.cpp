#include "verdict/rounds/scheduler.hpp"

#include <algorithm>

#include "verdict/rounds/side_order.hpp"

namespace benchgate {
namespace {

/// The rest of the job's time is left for reporting, and for later suites to show what they can.
constexpr double most_of_job = 0.8;
/// The part of the budget that short rounds leave for the longer windows.
constexpr double window_share = 0.2;

bool could_hide_much(const Standing& benchmark) {
  return !benchmark.row || benchmark.row->could_hide_much();
}

bool went_wrong(const SideOutcome& side) {
  return side.failure || side.missed_selection;
}

}  // namespace

Scheduler::Scheduler(RoundPlan plan, Setup setup)
    : plan_(std::move(plan)),
      setup_(std::move(setup)),
      filter_(plan_.suite.name),
      budget_(std::min(plan_.suite.budget, most_of_job * setup_.job_time)),
      trial_(plan_.policy, plan_.share, {is_paired() ? plan_.suite.max_rounds : 1, budget_, plan_.retire},
             setup_.works),
      windows_(plan_, budget_, is_paired() && plan_.retire ? setup_.short_length : std::nullopt,
               setup_.works),
      whole_(setup_.can_narrow ? setup_.filtered : std::nullopt) {
  request_round();
}

bool Scheduler::is_paired() const {
  return plan_.suite.mode == Mode::paired && setup_.has_program.previous && setup_.has_program.current;
}

bool Scheduler::is_finished() const {
  // A surveyed suite's later rounds are for a few rows. The longer they last, the larger a change must be to
  // get more of them.
  const Seconds patience = std::max<Seconds>(0.4 * shared_look_at_, std::chrono::seconds(14));
  const double overtime = setup_.works.empty() || trial_.rounds() <= stats::first_touched_look
                              ? 0
                              : (elapsed_ - shared_look_at_) / patience;
  const double least_change = overtime > 2 ? noticeable_change : overtime > 1 ? noticeable_change / 4 : 0;
  return !trial_.wants_round(elapsed_ - first_look_at_, next_wait_, least_change);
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
  next_wait_ = outcome.next_wait;
  if (outcome.gpu_stayed_busy) return end(Ending::gpu_stayed_busy);
  if (!search_) filter_.add(outcome.gpu);
  if (outcome.out_of_time) {
    problems_.push_back(
        {plan_.suite.name, std::nullopt, Step::run, outcome.out_of_time->message, outcome.out_of_time->log});
    return end(Ending::out_of_time);
  }
  if (search_) {
    search_->elapsed += outcome.elapsed;
    exclude_from_budget(outcome.elapsed);
    search_->crashes.record(outcome.sides[search_->side]);
    return continue_search();
  }
  for (const Side side : both_sides) {
    if (!went_wrong(outcome.sides[side]) && !window_)
      longest_process_ = std::max(longest_process_, outcome.sides[side].duration);
    std::erase_if(outcome.sides[side].results.benchmarks,
                  [&](const Result& result) { return !plan_.wants(result.id.name, side); });
  }
  if (testbed_.device.empty()) testbed_ = outcome.sides.current.results.testbed;

  const std::size_t number = filter_.rounds() - 1;
  if (went_wrong(outcome.sides.previous) || went_wrong(outcome.sides.current)) {
    // Other work may have taken the memory that the process needed.
    return had_competition(number) ? request_round() : handle_failure(selection, std::move(outcome));
  }
  note_recovery();
  if (window_) return record_window(number, outcome);
  cost_.add(selection, outcome);
  held_.emplace(number, Round{selection, selection == whole_, std::move(outcome)});
  admit_rounds();
  request_round();
}

void Scheduler::record_window(std::size_t number, const RoundOutcome& outcome) {
  // A long window may lower the clocks by itself, as the harness's own would, so only other work spoils it.
  if (had_competition(number)) return request_window();
  filter_.mark_kept(number);
  if (error_log_.empty()) error_log_ = outcome.sides.current.log;
  const bool was_first = windows_.are_owed();
  windows_.record(trial_, outcome.results(), outcome.elapsed);
  // What points at a hidden slowdown is followed up even if the budget is spent. Half a minute judges one
  // row.
  if (was_first && windows_.has_suspects())
    exclude_from_budget(std::max<Seconds>(window_share * budget_, std::chrono::seconds(30)));
  request_window();
}

void Scheduler::request_window() {
  short_rounds_are_over_ = true;
  const bool can_narrow = setup_.can_narrow && !narrowing_failed_;
  auto pass = windows_.next({trial_, cost_, slow_, can_narrow, elapsed_, time_left()});
  if (!pass) return end(ending_);
  const Seconds slack = time_left() - pass->cost;
  if (slack < Seconds(0)) return end(windows_.are_owed() ? ending_ : Ending::out_of_budget);
  window_ = std::move(pass->window);
  request_ = {.order = order_of_sides(filter_.rounds(), setup_.seed),
              .selection = can_narrow ? Selection(std::move(pass->names)) : std::nullopt,
              .hang_limit = hang_limit(),
              .window = window_};
  if (!plan_.suite.keep_disturbed && filter_.gpu_is_used()) request_->longest_wait = slack;
}

void Scheduler::admit_rounds() {
  for (auto entry = held_.begin(); entry != held_.end() && !is_finished();) {
    const auto& [number, round] = *entry;
    if (!counts(number)) {
      ++entry;
      continue;
    }
    filter_.mark_kept(number);
    if (error_log_.empty()) error_log_ = round.outcome.sides.current.log;
    const Sides<ResultSet> results = round.outcome.results();
    trial_.add_round(results, round.selection, round.is_whole);
    if (!short_rounds_are_over_) windows_.note(results);
    if (trial_.rounds() <= 2 && is_paired()) set_aside_slow_benchmarks();
    if (trial_.rounds() <= stats::first_look) first_look_at_ = elapsed_;
    limit_clearing();
    entry = held_.erase(entry);
  }
}

void Scheduler::limit_clearing() {
  if (trial_.rounds() <= stats::first_shared_look) shared_look_at_ = elapsed_;
  // Clearing the calm rows may add this much to the rounds that every row gets.
  if (elapsed_ - shared_look_at_ > std::max<Seconds>(shared_look_at_ / 7, std::chrono::seconds(2)))
    trial_.stop_clearing();
}

void Scheduler::set_aside_slow_benchmarks() {
  if (!setup_.can_narrow || !plan_.retire) return;
  const std::set<std::string> slow = cost_.too_slow_for(budget_);
  if (trial_.rounds() > 1) {
    // The second round has shown how much of the first benchmark's cost was the program's start-up.
    std::erase_if(slow_, [&](const std::string& name) { return !slow.contains(name); });
    return;
  }
  slow_ = slow;
  // Nobody could know that they were slow before they ran, and they must not leave the others without rounds.
  exclude_from_budget(cost_.known_cost(slow_));
}

Selection Scheduler::next_selection() const {
  if (!setup_.can_narrow || narrowing_failed_) return std::nullopt;
  if (trial_.rounds() == 0) return whole_;
  std::set<std::string> quick;
  std::set<std::string> slow;
  std::set<std::string> urgent;
  bool needs_whole = false;
  for (const auto& [id, benchmark] : trial_.benchmarks()) {
    if (!benchmark.is_open()) continue;
    needs_whole = needs_whole || benchmark.needs_whole_rounds;
    if (benchmark.needs_whole_rounds) continue;
    (slow_.contains(id.name) ? slow : quick).insert({id.name, benchmark.previous_name});
    if (could_hide_much(benchmark)) urgent.insert({id.name, benchmark.previous_name});
  }
  const auto fits = [&](const Selection& selection, int rounds) {
    return rounds * cost_.of(selection) <= time_for_short_rounds();
  };
  if (needs_whole && (fits(whole_, 1) || (quick.empty() && slow.empty()))) return whole_;
  // When the budget will not last, what could hide a large slowdown comes first. Four rounds usually reach a
  // look.
  if (!urgent.empty() && trial_.rounds() >= stats::first_look && !fits(quick, stats::first_look) &&
      fits(urgent, 1))
    return urgent;
  // The slow ones get what the others have left of the budget.
  const bool quick_go_on = std::ranges::any_of(trial_.benchmarks(), [&](const auto& entry) {
    return quick.contains(entry.first.name) && entry.second.need >= Need::rule_out_large_slowdown;
  });
  if (quick.empty() || (!quick_go_on && !slow.empty() && fits(slow, 1))) return slow;
  const bool none_retired =
      trial_.rounds() < (setup_.works.empty() ? stats::first_look : stats::first_shared_look) ||
      trial_.undecided() == trial_.benchmarks().size();
  // Where the programs could not list their benchmarks, a whole round would run what the user's filters leave
  // out.
  return none_retired && slow.empty() && (whole_ || plan_.filters.empty()) ? whole_ : Selection(quick);
}

void Scheduler::request_round() {
  if (short_rounds_are_over_ || is_finished()) return request_window();
  RoundRequest request{.order = order_of_sides(filter_.rounds(), setup_.seed),
                       .selection = next_selection(),
                       .hang_limit = hang_limit()};
  // A first round that was cut short may only have been compiling, and a single pass has nothing to save time
  // for.
  request.hang_limit.applies =
      is_paired() && (trial_.rounds() > 0 || failures_in_a_row_ != 1 || has_searched_);
  // The first round always runs, and so do its repeats after a failure.
  if (trial_.rounds() > 0 || !held_.empty() ||
      (filter_.rounds() > 0 && had_competition(filter_.rounds() - 1))) {
    const Seconds slack = time_for_short_rounds() - cost_.of(request.selection);
    if (slack < Seconds(0)) {
      ending_ = Ending::out_of_budget;
      return request_window();
    }
    if (!plan_.suite.keep_disturbed && filter_.gpu_is_used()) request.longest_wait = slack;
  }
  request_ = std::move(request);
}

HangLimit Scheduler::hang_limit() const {
  return {.longest = longest_process_ * (window_ ? windows_.stretch_of(*window_) : 1),
          .without_precedent = budget_};
}

void Scheduler::exclude_from_budget(Seconds time) {
  excluded_time_ = std::min(excluded_time_ + time, most_of_job * setup_.job_time - budget_);
}

Seconds Scheduler::time_left() const {
  return budget_ + excluded_time_ - elapsed_;
}

Seconds Scheduler::time_for_short_rounds() const {
  // The longer windows' part is kept for them, once the short rounds have had enough for a look.
  const bool keeps_part = windows_.are_owed() && trial_.rounds() >= stats::first_look;
  return time_left() - (keeps_part ? window_share * budget_ : Seconds(0));
}

void Scheduler::end(Ending ending) {
  ending_ = ending;
  request_.reset();
  if (ending == Ending::failed || ending == Ending::decided) return;
  filter_.close();
  admit_rounds();
}

}  // namespace benchgate
