#pragma once

#include <string>
#include <string_view>
#include <vector>

// Splits commands as sh would. Unlike wordexp, it expands nothing and runs nothing.

namespace benchgate {

struct ShellWord {
  /// Without its quotes.
  std::string text;
  /// Its place in the command, quotes included.
  std::size_t begin = 0;
  std::size_t end = 0;
  /// It has a star that is neither quoted nor escaped.
  bool has_wildcard = false;
  bool has_open_quote = false;
};

/// One program and its arguments, without redirections.
using ShellWords = std::vector<ShellWord>;

enum class WordSyntax {
  shell,
  /// For a line that no shell will see. Quotes group, and nothing else is special.
  only_quotes
};

/// The word that starts at `at`.
ShellWord read_word(std::string_view text, std::size_t at, WordSyntax syntax = WordSyntax::shell);

/// The parts between `&&`, `|`, `;` and the like.
std::vector<ShellWords> split_programs(std::string_view text);

}  // namespace benchgate
