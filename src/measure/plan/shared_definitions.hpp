#pragma once

#include "measure/plan/plan.hpp"

namespace benchgate {

/// For the plan's suites that have `share_definition`: finds the files to lay over each side, and lends a new
/// suite to the previous side.
void share_definitions(const JobSpec& job, const Git& repository, JobPlan& plan);

/// The commit that shared definitions come from, unless they are the working tree's.
const std::string& definition_commit(const JobSpec& job);

}  // namespace benchgate
