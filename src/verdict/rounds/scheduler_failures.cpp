// What the scheduler does when a process fails: repeat the round, then look for the benchmarks at fault, then
// give up.

#include <algorithm>
#include <utility>

#include <fmt/core.h>

#include "core/util/text.hpp"
#include "verdict/rounds/scheduler.hpp"

namespace benchgate {

void Scheduler::handle_failure(const Selection& selection, RoundOutcome outcome) {
  exclude_from_budget(outcome.elapsed);
  failed_round_ = std::move(outcome);
  const auto& [previous, current] = failed_round_.sides;
  const Side side = current.failure ? Side::current : Side::previous;
  const bool can_search = setup_.can_narrow && !narrowing_failed_;
  if (++failures_in_a_row_ == 1) return request_round();

  if (failures_in_a_row_ == 2 && can_search && failed_round_.sides[side].failure) {
    std::set<std::string> suspects = failed_round_.sides[side].selectable;
    std::erase_if(suspects, [&](const std::string& name) {
      return !plan_.wants(name, side) || (selection && !selection->contains(name));
    });
    has_searched_ = true;
    search_.emplace(Search{CrashSearch(suspects), side});
    return continue_search();
  }
  if (const SideOutcome& failed = failed_round_.sides[side];
      can_search && !selection && failed.failure && failed.may_have_more) {
    // No known benchmark fails alone, so the fault may be with one that only this side has.
    unknown_culprit_ = {
        plan_.suite.name, side, Step::benchmark,
        failed.failure->message +
            (previous.failure && current.failure
                 ? " unless it ran only the benchmarks that it could list, so another is at fault"
                 : " unless it ran only the other side's benchmarks, so one that "
                   "only this side has is at fault"),
        failed.failure->log};
    limit_to_known_benchmarks(side);
    return request_round();
  }
  if (can_search && (previous.missed_selection || current.missed_selection)) {
    // The selection may be at fault, and that is benchgate's doing.
    narrowing_failed_ = true;
    failures_in_a_row_ = 0;
    whole_.reset();
    return request_round();
  }
  for (const Side failed : both_sides) {
    if (const auto& failure = failed_round_.sides[failed].failure)
      problems_.push_back({plan_.suite.name, failed, Step::run, failure->message, failure->log});
  }
  end(Ending::failed);
}

void Scheduler::continue_search() {
  CrashSearch& crashes = search_->crashes;
  // A search may take as long again as the suite's budget. However small that is, it has time to wait for a
  // hang at each halving of some thousands of benchmarks.
  constexpr int most_hangs = 15;
  const Seconds hang = std::min(hang_limit().timeout(), plan_.suite.run_timeout);
  if (search_->elapsed > std::max<Seconds>({budget_, most_hangs * hang, std::chrono::minutes(1)}))
    crashes.give_up();
  if (!crashes.is_finished()) {
    request_ = {
        .selection = crashes.next(), .only = search_->side, .hang_limit = hang_limit(), .window = window_};
    return;
  }
  if (!crashes.culprits().empty()) exclude_culprits();
  search_.reset();
  request_round();
}

void Scheduler::limit_to_known_benchmarks(Side side) {
  const SideOutcome& other = failed_round_.sides[side == Side::current ? Side::previous : Side::current];
  whole_ = failed_round_.sides[side].selectable;
  whole_->insert(other.selectable.begin(), other.selectable.end());
  for (const Result& result : other.results.benchmarks) whole_->insert(result.id.name);
  for (const auto& [id, benchmark] : trial_.benchmarks()) whole_->insert({id.name, benchmark.previous_name});
}

void Scheduler::exclude_culprits() {
  const Side side = search_->side;
  const SideOutcome& other = failed_round_.sides[side == Side::current ? Side::previous : Side::current];
  const auto& culprits = search_->crashes.culprits();
  if (!whole_) limit_to_known_benchmarks(side);
  std::map<std::string, std::string> messages;
  for (const auto& [name, failure] : culprits) {
    messages[name] = failure.message;
    whole_->erase(name);
  }
  trial_.exclude(side, messages, other.results, plan_.suite.name);
  const auto& [first, failure] = *culprits.begin();
  problems_.push_back(
      {plan_.suite.name, side, Step::benchmark,
       fmt::format(
           "{} when it ran {}{}", failure.message, first,
           culprits.size() > 1 ? ", and failed with " + counted(culprits.size() - 1, "other benchmark") : ""),
       failure.log});
  failures_in_a_row_ = 0;
}

void Scheduler::note_recovery() {
  if (unknown_culprit_) {
    problems_.push_back(*std::exchange(unknown_culprit_, std::nullopt));
    failures_in_a_row_ = 0;
  }
  for (const Side side : both_sides) {
    const SideOutcome& failed = failed_round_.sides[side];
    if (failures_in_a_row_ == 0 || (!failed.failure && !failed.missed_selection)) continue;
    repeats_[fmt::format("on the {} side, {}", name_of(side),
                         failed.failure ? failed.failure->message : "a benchmark was missing")] +=
        std::size_t(failures_in_a_row_);
  }
  failures_in_a_row_ = 0;
}

}  // namespace benchgate
