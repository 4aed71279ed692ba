#pragma once

#include "measure/gpu_watch/gpu_watch.hpp"
#include "measure/runner/side_runner.hpp"

namespace benchgate {

/// Runs one round on a watched GPU, and shows `progress` meanwhile. A side without a runner has no results.
RoundOutcome run_round(const Session& session, GpuWatch& watch, Sides<SideRunner*> runners,
                       const RoundRequest& request, const std::string& progress);

}  // namespace benchgate
