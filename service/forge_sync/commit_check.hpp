#pragma once

#include "reporting/forge/check.hpp"
#include "reporting/store/jobs.hpp"
#include "settings/settings.hpp"

namespace benchgate {

struct CommitCheck {
  Check check;
  /// Whose check run it goes in.
  store::Id batch = 0;
};

/// A check belongs to a commit, which several pull requests and the default branch may share. It is the worst
/// of the open pull requests', so that none passes on another's result, and goes in the newest batch's
/// check run, which the forge shows.
CommitCheck check_for_commit(const store::Database& database, const Settings& settings, store::Id repository,
                             const std::string& head);

}  // namespace benchgate
