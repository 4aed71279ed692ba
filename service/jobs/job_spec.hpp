#pragma once

#include "jobs/mirror.hpp"
#include "model/job.hpp"
#include "store/jobs.hpp"

namespace benchgate {

/// Fetches what a queued job needs, and chooses its previous commit, its rules, its history and its sandbox.
JobSpec prepare_job(store::Database& database, const Settings& settings, const Slot& slot,
                    const Mirror& mirror, const store::Job& job);

}  // namespace benchgate
