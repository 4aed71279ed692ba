#pragma once

#include <optional>
#include <set>
#include <string>
#include <vector>

#include "core/model/job.hpp"
#include "core/model/project.hpp"
#include "measure/plan/project_files.hpp"
#include "measure/workspace/file_list.hpp"

namespace benchgate {

/// What a job will build and run, and by which rules.
struct JobPlan {
  /// The file that each side builds and runs by: its own, or else the other's.
  Sides<Project> projects;
  Policy policy;
  /// As the policy's file has them, with the job's overrides. Each is on at least one side.
  std::vector<Suite> suites;
  /// The job's shard, with its suites.
  Shard shard;
  /// How many suites share the false-alarm rate: these, and those of the other shards.
  std::size_t all_suites = 0;
  /// False when the previous side borrows its file.
  bool previous_has_file = false;
  /// The previous commit has no file at all, not even an invalid one.
  bool is_first_file = false;
  /// There are suites, but the change touches none of their `paths` or imports, or they run elsewhere.
  bool nothing_to_run = false;
  std::vector<std::string> notes;
  /// The shared definitions, where they differ from a side's own.
  Sides<Overlay> overlays;
  /// The suites whose previous side gets another definition than it had, so that its history is no baseline.
  std::set<std::string> redefined;
  /// The suites whose two sides run different definitions.
  std::set<std::string> differently_defined;
};

/// Throws InputError for a missing or invalid benchgate.toml, or a suite that does not exist.
/// Unless `shares_definitions` is set, the previous side keeps its own definition files.
JobPlan plan_job(const JobSpec& job, bool shares_definitions = true);

}  // namespace benchgate
