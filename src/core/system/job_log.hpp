#pragma once

#include <string>
#include <string_view>

// A CI runner reads commands from a job's log, so no text of the measured project's may pass for one there.

namespace benchgate {

/// In a CI job, breaks up whatever its runner would take for a command. JSON keeps its meaning.
std::string without_runner_commands(std::string text);

/// Writes to standard error.
void print_message(std::string_view text);

/// The same, in the form that the CI system highlights.
void print_warning(std::string_view text);

}  // namespace benchgate
