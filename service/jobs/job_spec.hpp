#pragma once

#include "jobs/job_types.hpp"

namespace benchgate {

/// Fetches what a queued job needs, and chooses its previous commit, its rules, its history and its sandbox.
JobSpec prepare_job(const JobContext& context, const Settings& settings, const Slot& slot,
                    const store::Job& job);

}  // namespace benchgate
