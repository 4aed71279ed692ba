#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace benchgate {

std::string_view trim(std::string_view text);

std::string lower_case(std::string_view text);

/// A separator at the very end does not start another part.
std::vector<std::string> split(std::string_view text, char separator);

std::string replace_all(std::string text, std::string_view from, std::string_view to);

bool is_utf8(std::string_view text);

/// One line of valid UTF-8 that cannot steer a terminal.
std::string printable(std::string_view text);

/// At most `bytes` long, cut between characters and marked with an ellipsis.
std::string abbreviate(std::string_view text, std::size_t bytes);

std::string strip_colours(std::string_view text);

/// The last lines of a command's output, printable and short enough for a report.
std::string log_tail(std::string_view log);

/// The complaint about a `word` that is not among the choices, with the one that was probably meant.
std::string unknown_choice(std::string_view what, std::string_view word,
                           std::span<const std::string_view> choices);

/// "1 round", "2 rounds".
std::string counted(std::size_t count, std::string_view noun);

/// A finite number that fills the whole text.
std::optional<double> parse_number(std::string_view text);

std::size_t count_characters(std::string_view text);

std::string short_commit(std::string_view commit);

/// A full object id, in lower case. Nothing else from outside may reach git as a revision.
bool is_commit_id(std::string_view text);

/// One word for sh, whatever it holds.
std::string shell_quote(std::string_view text);

}  // namespace benchgate
