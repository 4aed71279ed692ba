#pragma once

#include <array>
#include <chrono>
#include <cstdint>
#include <optional>
#include <stdexcept>
#include <string>

#include "forge/http_client.hpp"
#include "model/enum_names.hpp"

namespace benchgate {

/// The forge refused a request.
class ForgeError : public std::runtime_error {
 public:
  ForgeError(const std::string& message, const HttpReply& reply);

  long status;
  /// How long the forge asked to be left alone.
  std::optional<std::chrono::seconds> retry_after;
};

enum class StatusState { pending, success, failure, error };
constexpr auto names_of(StatusState /*tag*/) {
  return std::to_array<std::string_view>({"pending", "success", "failure", "error"});
}

struct CommitStatus {
  StatusState state = StatusState::pending;
  std::string description;
};

/// A pull request's conversation, or else a commit's.
struct CommentThread {
  std::string repository;
  std::int64_t pull_request = 0;
  std::string commit;
};

/// The part of GitHub's REST API that benchgate uses. Gitea speaks it too.
class GitHub {
 public:
  GitHub(std::string api_url, std::string token) : api_url_(std::move(api_url)), token_(std::move(token)) {}

  /// Edits the thread's first comment that starts with `marker`, or else adds one if `may_add`. Repeating
  /// the call is safe, even after a reply was lost.
  void put_comment(const CommentThread& thread, const std::string& marker, const std::string& text,
                   bool may_add = true) const;

  void set_status(const std::string& repository, const std::string& commit, const CommitStatus& status) const;

 private:
  HttpReply request(const std::string& method, const std::string& url, const std::string& body = "") const;
  std::optional<std::int64_t> find_comment(std::string url, const std::string& marker) const;

  std::string api_url_;
  std::string token_;
};

/// GitHub takes 65,536 characters; counting bytes is safe, and leaves room for the marker.
inline constexpr std::size_t largest_comment = 65'000;

}  // namespace benchgate
