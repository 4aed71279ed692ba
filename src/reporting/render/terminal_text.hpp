#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace benchgate {

enum class Tone { plain, bad, good, caution, quiet, strong };

struct TerminalStyle {
  bool colour = false;
  /// Empty for a pipe or a file, where nothing is wrapped.
  std::optional<std::size_t> width;

  std::string paint(Tone tone, const std::string& text) const;

  /// Prose, made printable and broken between words. A word that is too long stays whole.
  std::string wrap(std::string_view text, std::size_t indent = 0) const;

  /// As many of the printable pieces on each line as fit, with `gap` spaces between them.
  std::string fill(std::span<const std::string> pieces, std::size_t gap, std::size_t indent) const;
};

/// How much of a line printable text takes. East Asian characters and emoji count twice.
std::size_t columns_of(std::string_view text);

}  // namespace benchgate
