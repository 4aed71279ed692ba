#pragma once

#include "measure/workspace/workspace.hpp"

namespace benchgate {

/// Runs the `check` of each suite, whose current side must be built, and adds the outcome to the report.
/// `build_previous` says whether that side has the suite and its check, and could be built.
void run_checks(const JobSpec& job, Workspace& workspace, const std::vector<Suite>& suites,
                const std::function<bool(const Suite&)>& build_previous, Report& report);

}  // namespace benchgate
