#pragma once

#include <optional>
#include <vector>

#include "core/model/listing.hpp"
#include "measure/job/broken_base.hpp"
#include "measure/plan/plan.hpp"
#include "measure/session/session.hpp"
#include "verdict/judge/conclusion.hpp"

namespace benchgate {

struct RunOptions {
  bool against_itself = false;
  bool always_paired = false;
  bool compares_code = true;
  /// A previous side that fails with a borrowed benchgate.toml is only no baseline.
  bool excuses_previous = true;
  bool shares_definitions = true;
  /// Set when it repeats a part of a job that has this many suites. Only a comparison is then of any use.
  std::optional<std::size_t> part_of;
};

/// What a run leaves, once it has given up its builds.
struct RunResult {
  AttemptResult measured;
  JobPlan plan;
  EmptyReason empty_reason = EmptyReason::none;
  Seconds elapsed{0};

  Report concluded() &&;
};

/// Builds the job's two sides, and then measures, explains and checks each suite. It tries no other commit.
RunResult run_once(const JobSpec& job, const fs::path& log_folder, const ProgressSink& progress,
                   const RunOptions& options);

/// Builds the job's suites, and asks each for its benchmarks.
std::vector<SuiteListing> list_once(const JobSpec& job, const fs::path& log_folder,
                                    const ProgressSink& progress);

}  // namespace benchgate
