#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/util/shell_words.hpp"

namespace benchgate {

using Flags = std::vector<std::string>;

/// Where the user wants benchgate's flags.
inline constexpr std::string_view args_placeholder = "{args}";

/// A user's command for sh, split just far enough to see its flags and to add ours. Nothing is expanded.
class ShellCommand {
 public:
  using Word = ShellWord;
  using Words = ShellWords;

  /// Puts `text`, which is already quoted, in place of the bytes in [begin, end).
  struct Edit {
    std::size_t begin = 0;
    std::size_t end = 0;
    std::string text;
  };

  explicit ShellCommand(std::string text);

  const std::string& text() const { return text_; }
  /// The parts between `&&`, `|`, `;` and the like.
  const std::vector<Words>& programs() const { return programs_; }

  /// Whether the flag stands anywhere, even inside quotes or in a variable's value.
  bool sets(std::string_view flag) const;
  std::size_t args_placeholders() const;

  /// The words of the one part that runs `program` with `subcommand`, from that program's name on. Empty if
  /// there is no such part, or if there are several.
  std::span<const Word> invocation_of(std::string_view program, std::string_view subcommand = {}) const;

  /// The word as the user wrote it.
  std::string source_of(const Word& word) const { return text_.substr(word.begin, word.end - word.begin); }

  /// The command after the edits, with the flags in place of each `{args}`, or else at its end.
  std::string with(const Flags& flags, std::vector<Edit> edits = {}) const;

  /// The same, except that without an `{args}` the flags go to this place.
  std::string with_at(std::size_t place, const Flags& flags, std::vector<Edit> edits = {}) const;

 private:
  std::string text_;
  std::vector<Words> programs_;
};

/// The words for sh, with spaces between them.
std::string shell_words(const Flags& flags);

Flags operator+(Flags flags, const Flags& more);

}  // namespace benchgate
