#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace benchgate {

struct PatternSuggestion {
  /// It has no single quote, so it can stand between two in TOML and in a shell.
  std::string pattern;
  /// False if the lines show none, so that the user must say what it is.
  bool has_unit = true;
  /// Nothing tells some lines apart, so the pattern takes them for repetitions.
  bool has_repetitions = false;
};

/// A `pattern` for the commonest kind of line that holds a measurement. It has been tried on the text.
std::optional<PatternSuggestion> suggest_pattern(std::string_view text);

/// Words for a message, which end in a line of TOML. Empty if there is no suggestion.
std::string pattern_advice(std::string_view text);

}  // namespace benchgate
