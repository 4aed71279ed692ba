#include "reporting/render/markdown_text.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "core/util/text.hpp"

namespace benchgate {
namespace {

std::string fence_for(std::string_view text, std::size_t shortest) {
  std::size_t run = 0;
  for (const char c : text) {
    run = c == '`' ? run + 1 : 0;
    shortest = std::max(shortest, run + 1);
  }
  return std::string(shortest, '`');
}

bool is_harmless(std::string_view word) {
  // A colon inside a word may be a URL or an emoji.
  if (word.ends_with(':')) word.remove_suffix(1);
  const auto has = [&](std::string_view part) { return word.find(part) != std::string_view::npos; };
  return word.find_first_of("\\`*_[]<>#!|~&@$:") == std::string_view::npos && !has("www.") && !has("WWW.") &&
         !has("GH-") && !has("gh-");
}

}  // namespace

std::string code_span(std::string_view text) {
  if (text.empty()) return {};
  const std::string shown = printable(text);
  const std::string fence = fence_for(shown, 1);
  const bool padded = fence.size() > 1 || shown.starts_with(' ') || shown.ends_with(' ');
  return fmt::format("{0}{1}{2}{1}{0}", fence, padded ? " " : "", shown);
}

std::string inert_text(std::string_view text) {
  std::string result;
  for (const std::string& word : split(printable(text), ' ')) {
    if (word.empty()) continue;
    if (!result.empty()) result += ' ';
    result += is_harmless(word) ? word : code_span(word);
  }
  return result;
}

std::string code_block(std::string_view text, std::string_view language) {
  return fmt::format("{0}{1}\n{2}{3}{0}\n", fence_for(text, 3), language, text,
                     text.ends_with('\n') ? "" : "\n");
}

std::string folded(const std::string& title, const std::string& body) {
  return fmt::format("\n<details><summary>{}</summary>\n\n{}\n</details>\n", title, body);
}

}  // namespace benchgate
