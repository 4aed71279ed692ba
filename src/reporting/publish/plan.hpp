#pragma once

#include <span>

#include "reporting/forge/check.hpp"

namespace benchgate {

/// The change that was measured.
struct ChangeEvent {
  enum class Kind { pull_request, merge_queue, default_branch, other_branch };
  /// Whether the measured commit is still its pull request's latest.
  enum class Head { current, outdated, unknown };
  Kind kind = Kind::pull_request;
  Head head = Head::current;
  /// It has the accepting label, and only a comment can remember what that covers.
  bool is_labelled = false;
};

struct TestbedOutcome {
  std::string testbed;
  /// With any acceptance applied. Null if there is none, or none yet.
  const Report* report = nullptr;
  /// What stands in its place.
  Check without_report;
};

struct PublishOptions {
  /// `alert` and `always` are those of `record --comment`.
  enum class Comment { never, usual, alert, always };
  Comment comment = Comment::usual;
};

struct PublicationPlan {
  /// `edit` only replaces a comment that is there already, so that an old alert does not mislead.
  enum class Comment { none, edit, post };
  Comment comment = Comment::none;
  /// One for all the testbeds. It has no summary or link.
  Check check;
  /// Something got slower or failed, and nobody has accepted that.
  bool alerts = false;
  /// It fails, and an acceptance would pass it.
  bool offers_acceptance = false;
};

/// The only code that says what is published for a change. `record`, `ci`, `publish` and the server all ask
/// it.
PublicationPlan plan_publication(const ChangeEvent& event, std::span<const TestbedOutcome> outcomes,
                                 const PublishOptions& options);

/// One testbed's part of the check.
Check check_of(const TestbedOutcome& outcome);

}  // namespace benchgate
