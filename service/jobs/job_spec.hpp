#pragma once

#include "jobs/mirror.hpp"
#include "model/job.hpp"
#include "store/jobs.hpp"

namespace benchgate {

struct PreparedJob {
  JobSpec spec;
  /// What only the server knows, for the report.
  std::vector<std::string> notes;
};

/// Fetches what a queued job needs, and chooses its previous commit, its rules and its history.
PreparedJob prepare_job(store::Database& database, const Settings& settings, const Mirror& mirror,
                        const store::Job& job);

}  // namespace benchgate
