#pragma once

#include "forge/check.hpp"
#include "settings/settings.hpp"
#include "store/jobs.hpp"

namespace benchgate {

struct CommitCheck {
  Check check;
  /// The commit's newest, whose check run the forge shows.
  store::Id batch = 0;
};

/// A check belongs to a commit, which several pull requests and the default branch may share. It is the worst
/// of the open pull requests', so that none passes on another's result.
CommitCheck check_for_commit(const store::Database& database, const Settings& settings, store::Id repository,
                             const std::string& head);

}  // namespace benchgate
