#pragma once

#include "measure/session/session.hpp"
#include "verdict/rounds/round.hpp"

namespace benchgate {

/// Measures and judges two commands in the current folder. Of the job, only the options for measuring matter.
/// `plan.suite` gives the tool and the limits.
Report compare_programs(const Sides<std::string>& commands, const JobSpec& job, RoundPlan plan,
                        const ProgressSink& progress);

}  // namespace benchgate
