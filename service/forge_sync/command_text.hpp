#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/model/pull_request.hpp"

namespace benchgate {

struct CommentCommand {
  enum class Verb { run, cancel, accept, help };

  Verb verb = Verb::run;
  /// At least seven digits of a commit id, in lower case; or empty.
  std::string commit;
  std::vector<std::string> suites;
  std::vector<std::string> filters;
  std::string reason;
};

/// The comment with only its command for text, if it is on a pull request, is unedited, and starts with one.
/// Only the first line counts, so that quoting a command, as the server's own comment does, does nothing.
std::optional<Comment> command_in(Comment comment);

/// Throws InputError, with a sentence for the author.
CommentCommand parse_command(const std::string& line);

}  // namespace benchgate
