#pragma once

#include <optional>

#include "core/model/regression.hpp"
#include "reporting/store/jobs.hpp"
#include "reporting/store/pull_requests.hpp"

// An acceptance passes its own commit, whatever was measured. On other commits it covers only the rows that
// had regressed, at about their size.

namespace benchgate {

/// The regressions that were reported on the pull request's head, on one testbed.
std::vector<Row> regressions_of(const store::Database& database, store::Id repository,
                                const PullRequest& pull_request, const std::string& testbed);

/// For a merge group, or a commit of the default branch: an acceptance, if nothing fails its report but
/// accepted regressions.
std::optional<store::Decision> carried_acceptance(const store::Database& database, const store::Job& job,
                                                  const Report& report);

}  // namespace benchgate
