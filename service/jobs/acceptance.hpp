#pragma once

#include "reporting/publish/acceptance.hpp"
#include "reporting/store/jobs.hpp"
#include "reporting/store/pull_requests.hpp"

// Finds the grant that applies to a job. `apply_grant` says what it covers.

namespace benchgate {

/// From `/benchgate accept`, with what had been reported on one testbed by then.
std::optional<Grant> grant_on(const store::Database& database, store::Id repository,
                              const PullRequest& pull_request, const std::string& testbed);

/// The job's report, with any acceptance that covers it: its pull request's, or that of its commit's records.
std::optional<Report> accepted_report(const store::Database& database, const store::Job& job);

/// The decision on a pull request that lets this job pass, if one does.
std::optional<store::Decision> acceptance_of(const store::Database& database, const store::Job& job);

}  // namespace benchgate
