#pragma once

#include "measure/plan/plan.hpp"

namespace benchgate {

/// Of the suites in `candidates`, those that import none of the `changed` files on either side. It adds a
/// note to the plan for each reason to measure a suite that seems unaffected.
std::set<std::string> suites_with_same_imports(const JobSpec& job, const Git& repository,
                                               const std::vector<std::string>& candidates,
                                               const std::vector<std::string>& changed, JobPlan& plan);

/// The note that names the suites that were skipped for that reason.
std::string skipped_suites_note(const std::vector<std::string>& names);

}  // namespace benchgate
