#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include "core/util/enum_names.hpp"

namespace benchgate {

enum class PullRequestState { open, draft, closed };
constexpr auto names_of(PullRequestState /*tag*/) {
  return std::to_array<std::string_view>({"open", "draft", "closed"});
}

struct PullRequest {
  std::int64_t number = 0;
  std::string head;
  /// The target branch.
  std::string base;
  PullRequestState state = PullRequestState::open;
  bool from_fork = true;
  /// By the forge's clock; zero if it did not say.
  std::int64_t updated_at = 0;
  // These are not stored.
  /// As "owner/name:branch".
  std::string source;
  std::vector<std::string> labels;

  bool differs_from(const PullRequest& other) const {
    return head != other.head || base != other.base || state != other.state;
  }
};

/// In a pull request's conversation.
struct Comment {
  std::int64_t id = 0;
  std::int64_t pull_request = 0;
  std::string author;
  std::string text;
  bool edited = false;
  std::int64_t updated_at = 0;
};

}  // namespace benchgate
