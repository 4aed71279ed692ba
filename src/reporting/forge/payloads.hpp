#pragma once

#include <optional>
#include <string>

#include "core/model/pull_request.hpp"
#include "core/util/json.hpp"

// The objects that webhooks and the API have in common. Reading throws InputError.

namespace benchgate {

/// `repository` is the target's name, for an object that lacks it.
PullRequest read_pull_request(const Json& object, const std::string& repository);

/// Its pull request is zero for a comment on an issue.
Comment read_comment(const Json& object);

/// The member if it is a whole number above zero, else zero.
std::int64_t id_member(const Json& object, const char* key);

/// What a name such as gh-readonly-queue/main/pr-12-COMMIT tells.
struct QueueBranch {
  std::string base;
  std::int64_t pull_request = 0;
  std::string previous;
};

inline constexpr std::string_view queue_branch_prefix = "gh-readonly-queue/";

std::optional<QueueBranch> read_queue_branch(const std::string& name);

}  // namespace benchgate
