#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace benchgate {

/// Valid UTF-8 from what a shell or an editor saved: a byte order mark goes, and UTF-16 is converted.
std::string decode_text(std::string bytes);

/// Decoded, with plain line ends, and without colour codes or a CI log's timestamps.
std::string clean_text(std::string bytes);

/// Drops log lines up to one that starts like a JSON document. False if there is none.
bool skip_to_json(std::string_view& text);

using Lines = std::vector<std::string_view>;

Lines lines_of(std::string_view text);

/// Throws an InputError that quotes the line.
[[noreturn]] void refuse_line(const Lines& lines, std::size_t index, std::string_view cause);

}  // namespace benchgate
