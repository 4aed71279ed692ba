#pragma once

#include <optional>
#include <string>

#include "store/jobs.hpp"

namespace benchgate {

/// Queues a job for a pull request or a branch, and cancels the one that it replaces. Nothing is queued when
/// the same work is already under way, or the news is older than what is known.
std::optional<store::Id> submit_change(store::Database& database, const store::Job& job);

/// Cancels the job, if any, for the same pull request or branch as `like`.
void withdraw_change(store::Database& database, const store::Job& like, const std::string& reason);

/// Asks for a look at the default branch. `before` is where it was before the push, if that is known.
store::Id submit_scan(store::Database& database, store::Id repository, const std::string& branch,
                      const std::string& tip, const std::string& before);

}  // namespace benchgate
