#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace benchgate {

enum class CiSystem { none, actions, buildkite, gitlab };

/// What the CI system says about this job. Whatever it does not say is empty.
struct CiEvent {
  enum class Kind { push, pull_request, merge_queue };

  /// Gitea's runner sets GitHub's variables.
  CiSystem system = CiSystem::none;
  /// A manual or scheduled run counts as a push.
  Kind kind = Kind::push;
  /// OWNER/NAME.
  std::string repository;
  /// In a merge queue too, where its label still counts.
  std::int64_t pull_request = 0;
  /// A full id. A comment's event does not have it.
  std::string head;
  /// What was pushed.
  std::string branch;
  std::string default_branch;
  std::string target_branch;
  /// Where that branch is, if `origin` may be a fork.
  std::string target_url;
  /// The branch's earlier tip, or the commit ahead in the merge queue.
  std::string before;
  /// The oldest commit that a push brought.
  std::string first_pushed;
  std::vector<std::string> labels;
  /// It follows another workflow, whose event the rest describes, and whose code may be a fork's.
  bool follows_workflow = false;
  bool from_fork = false;
  /// It is for a comment on an issue that is no pull request.
  bool is_on_issue = false;
  /// For such a workflow, the repository and the branch that it ran on, as "owner/name:branch".
  std::string source;

  bool is_on_default_branch() const {
    return kind == Kind::push && !from_fork && !branch.empty() && branch == default_branch;
  }
};

/// From this process's environment. Throws InputError. A container may have Actions' variables without the
/// event's file, and then the variables are enough unless it `needs_file`.
CiEvent read_ci_event(bool needs_file = true);

/// Makes it an event of that pull request, and forgets what it said of any other.
void choose_pull_request(CiEvent& event, std::int64_t number);

/// The ref under which the forge has a pull request's `head`, or its test `merge`.
std::string pull_request_ref(const CiEvent& event, const std::string& which);

}  // namespace benchgate
