#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

// Reading a disassembler's output, of which there may be hundreds of megabytes, without copying it.

namespace benchgate::machine_code {

/// Returns what comes before the first `marker`, or else everything, and leaves in `text` what follows it.
std::string_view take_until(std::string_view& text, std::string_view marker);
std::string_view take_line(std::string_view& text);

std::vector<std::string_view> lines_of(std::string_view text);
std::vector<std::string_view> words_of(std::string_view line);

/// Removes the prefix, if the text has it.
bool skip_prefix(std::string_view& text, std::string_view prefix);

/// What follows the first `marker`; empty if there is none.
std::string_view after(std::string_view text, std::string_view marker);

/// The number at the start, after any blanks; 0 if there is none. Hexadecimal may start with 0x.
std::uint64_t leading_hex(std::string_view text);
std::uint64_t leading_decimal(std::string_view text);

/// A hash that is the same on every machine. `seed` continues an earlier one.
std::uint64_t digest(std::string_view bytes, std::uint64_t seed = 0xcbf29ce484222325);

}  // namespace benchgate::machine_code
