#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "core/model/pull_request.hpp"
#include "reporting/forge/check.hpp"
#include "reporting/forge/connection.hpp"

namespace benchgate {

/// A pull request's conversation, or else a commit's.
struct CommentThread {
  std::string repository;
  std::int64_t pull_request = 0;
  std::string commit;
};

struct MergedPullRequest {
  PullRequest pull_request;
  /// The merge, the squashed commit, or the last of the rebased ones.
  std::string last_commit;
};

/// The part of GitHub's REST API that benchgate uses. Gitea speaks it too, except for check runs.
/// Repeating any call is safe, even after a reply was lost.
class GitHub {
 public:
  explicit GitHub(ForgeAccess access) : connection_(std::move(access)) {}

  ForgeConnection& connection() { return connection_; }

  /// Edits its own comment that starts with `marker`, or else adds one if `may_add`.
  void put_comment(const CommentThread& thread, const std::string& marker, const std::string& text,
                   bool may_add = true);

  /// The texts of its own comments that start with `prefix`.
  std::vector<std::string> own_comments(const CommentThread& thread, const std::string& prefix);
  /// The id of the event in which the pull request last got the label, or zero.
  std::int64_t latest_labelling(const std::string& repository, std::int64_t pull_request,
                                const std::string& label);
  void acknowledge_comment(const std::string& repository, std::int64_t comment);

  void set_status(const std::string& repository, const std::string& commit, const Check& check);

  /// Updates the commit's check run that has this `key`, or else adds one if `may_add`.
  void put_check_run(const std::string& repository, const std::string& commit, const std::string& key,
                     const Check& check, bool may_add);

  PullRequest pull_request(const std::string& repository, std::int64_t number);
  std::vector<PullRequest> open_pull_requests(const std::string& repository);

  /// Among the few hundred that changed last.
  std::vector<MergedPullRequest> merged_pull_requests(const std::string& repository);
  std::vector<std::string> commit_subjects(const std::string& repository, std::int64_t pull_request);
  /// The one whose merge, squash or rebase took a branch from `previous` to `current`, with nothing else.
  std::optional<PullRequest> pull_request_merged_by(const std::string& repository,
                                                    const std::string& previous, const std::string& current);

  /// It survives a change of name. Zero if the forge knows no such repository.
  std::int64_t repository_id(const std::string& repository);

  /// How long the branch's merge queue waits for a check, if it has one and the forge tells.
  std::optional<Seconds> merge_queue_timeout(const std::string& repository, const std::string& branch);

  /// Those that were written or edited since then.
  std::vector<Comment> comments_since(const std::string& repository, std::int64_t time);

  bool can_write(const std::string& repository, const std::string& login);

  /// As far as the forge tells: for a token, it says only what the token's user may do.
  std::vector<std::string> missing_permissions(const std::string& repository);

 private:
  /// A marker can be copied into an older comment, so the author counts too.
  bool is_own(const Json& comment);
  std::vector<Comment> find_own(const CommentThread& thread, const std::string& prefix);

  ForgeConnection connection_;
};

/// GitHub takes 65,536 characters; counting bytes is safe, and leaves room for the marker.
inline constexpr std::size_t largest_comment = 65'000;

}  // namespace benchgate
