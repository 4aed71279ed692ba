#include "measure/round_runner.hpp"

namespace benchgate {

RoundOutcome run_round(const Session& session, GpuWatch& watch, Sides<SideRunner*> runners,
                       const RoundRequest& request) {
  const Seconds started = session.elapsed();
  RoundOutcome outcome;
  const auto run_side = [&](Side side) {
    if (runners[side] == nullptr || outcome.out_of_time) return;
    const Seconds side_started = session.elapsed();
    try {
      outcome.sides[side] = runners[side]->run(request.selection);
    } catch (const CommandFailure& failure) {
      outcome.out_of_time = {failure.what(), failure.log()};
    }
    outcome.duration += session.elapsed() - side_started;
  };
  outcome.gpu_stayed_busy = request.longest_wait && !watch.wait_until_quiet(started + *request.longest_wait);
  if (!outcome.gpu_stayed_busy) outcome.gpu = watch.watch_round(request.order, run_side);
  outcome.elapsed = session.elapsed() - started;
  return outcome;
}

}  // namespace benchgate
