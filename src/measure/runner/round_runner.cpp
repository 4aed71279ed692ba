#include "measure/runner/round_runner.hpp"

#include <algorithm>

namespace benchgate {

RoundOutcome run_round(const Session& session, GpuWatch& watch, Sides<SideRunner*> runners,
                       const RoundRequest& request, const std::string& progress) {
  const Seconds started = session.elapsed();
  RoundOutcome outcome;
  HangLimit limit = request.hang_limit;
  const auto run_side = [&](Side side) {
    if (runners[side] == nullptr || outcome.out_of_time || request.only.value_or(side) != side) return;
    const Seconds side_started = session.elapsed();
    try {
      outcome.sides[side] = runners[side]->run(request.selection, limit.timeout(), request.window);
    } catch (const CommandFailure& failure) {
      outcome.out_of_time = {failure.what(), failure.log()};
    }
    outcome.sides[side].duration = session.elapsed() - side_started;
    outcome.duration += outcome.sides[side].duration;
    if (!outcome.sides[side].failure && !outcome.sides[side].missed_selection)
      limit.longest = std::max(limit.longest, outcome.sides[side].duration);
  };
  // Both sides' parents import together, and before either side is timed.
  bool has_started_more = false;
  for (const Side side : both_sides) {
    if (runners[side] != nullptr && request.only.value_or(side) == side)
      has_started_more |= runners[side]->plan_parents();
  }
  if (runners.previous != nullptr && runners.current != nullptr && !request.only) {
    runners.previous->plan_parents_with(*runners.current);
    runners.current->plan_parents_with(*runners.previous);
  }
  (runners.current != nullptr ? runners.current : runners.previous)->parent_group().start_planned();
  for (const Side side : both_sides) {
    if (runners[side] != nullptr) runners[side]->wait_for_parents();
  }
  if (has_started_more) watch.note_new_processes();
  session.report_progress(progress);
  outcome.gpu_stayed_busy = request.longest_wait && !watch.wait_until_quiet(started + *request.longest_wait);
  if (!outcome.gpu_stayed_busy) outcome.gpu = watch.watch_round(request.order, run_side);
  for (const Side side : both_sides) {
    if (!outcome.sides[side].failure || request.only) continue;
    try {
      outcome.sides[side].selectable =
          runners[side]->selectable(runners[side == Side::current ? Side::previous : Side::current]);
      outcome.sides[side].may_have_more = runners[side]->may_have_more();
    } catch (const CommandFailure& failure) {
      outcome.out_of_time = {failure.what(), failure.log()};
    }
  }
  for (const Side side : both_sides) {
    if (runners[side] != nullptr) outcome.next_wait = std::max(outcome.next_wait, runners[side]->next_wait());
  }
  outcome.elapsed = session.elapsed() - started;
  return outcome;
}

}  // namespace benchgate
