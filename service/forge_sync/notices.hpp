#pragma once

#include <string>

#include "reporting/publish/plan.hpp"
#include "reporting/store/jobs.hpp"
#include "reporting/store/repositories.hpp"
#include "settings/settings.hpp"

// What the forge is told about jobs, from what is stored now.

namespace benchgate {

/// It tells this server's comment on a subject from its others, and from another server's.
std::string comment_marker(const store::Database& database, const std::string& subject);

/// One check for all of a batch's testbeds.
Check check_for(const store::Database& database, const Settings& settings, const store::Batch& batch);

struct PlannedComment {
  std::string text;
  PublicationPlan::Comment action = PublicationPlan::Comment::edit;
};

/// `job` is any of the pull request's.
PlannedComment pull_request_notice(const store::Database& database, const Settings& settings,
                                   const store::Job& job);

/// For a commit of the default branch.
PlannedComment commit_notice(const store::Database& database, const Settings& settings,
                             const store::Batch& batch);

/// For a merged pull request, with the regressions that it caused; worth a comment while one is open.
PlannedComment culprit_notice(const store::Database& database, const Settings& settings,
                              const store::Repository& repository, std::int64_t pull_request);

}  // namespace benchgate
