#pragma once

#include <string>

#include "app/ci_job/ci_event.hpp"
#include "app/ci_job/credentials.hpp"
#include "core/model/report.hpp"
#include "reporting/forge/github.hpp"

namespace benchgate {

inline constexpr const char* default_accepting_label = "accept-regression";

/// Says it on standard error, in the form that the CI system highlights.
void warn_in_job(const std::string& text);

/// Throws std::runtime_error.
void append_job_summary(const std::string& file, const std::string& markdown);

/// A step's summary, and a Buildkite annotation, may have 1 MiB.
inline constexpr std::size_t largest_summary = 1'000'000;

/// As `GitHub::put_comment`, but a token that may not comment, or a forge with no such comments, is only a
/// warning.
void put_comment_or_warn(const ForgeAccess& access, const CommentThread& thread, const std::string& marker,
                         const std::string& text, bool may_add);

/// Adds what only the forge knows: a pull request's present labels, and its target, head or number if the
/// event lacks them. With no token, or no answer, the event stays as it is. Returns the pull request's
/// present head, if it learnt that.
std::string ask_forge_about(CiEvent& event, const Credentials& credentials);

/// For a report on the default branch that covers one merged pull request and nothing else, its labels.
std::vector<std::string> labels_of_merge(const Report& report, const CiEvent& event,
                                         const Credentials& credentials);

struct Publication {
  /// Each testbed has a comment of its own.
  std::string testbed;
  std::string accepting_label;
  bool comments = true;
};

/// To the job summary, a Buildkite annotation and a comment, as far as the job has them and may. Any failure
/// is a warning.
void publish_report(const Report& report, const CiEvent& event, const Credentials& credentials,
                    const Publication& publication);

}  // namespace benchgate
