#include "core/util/shell_words.hpp"

#include <algorithm>
#include <utility>

namespace benchgate {
namespace {

bool is_one_of(char c, std::string_view characters) {
  return characters.find(c) != std::string_view::npos;
}

/// The place after the bracket that closes the one at `at`.
std::size_t after_brackets(std::string_view text, std::size_t at) {
  const char open = text[at];
  const char close = open == '(' ? ')' : '}';
  for (int depth = 0; at < text.size(); ++at) {
    depth += text[at] == open ? 1 : text[at] == close ? -1 : 0;
    if (depth == 0) return at + 1;
  }
  return at;
}

}  // namespace

ShellWord read_word(std::string_view text, std::size_t at, WordSyntax syntax) {
  const bool is_shell = syntax == WordSyntax::shell;
  const std::string_view endings = is_shell ? " \t\r\n;&|()<>" : " \t\r\n";
  ShellWord word{.begin = at};
  char quote = 0;
  while (at < text.size() && (quote != 0 || !is_one_of(text[at], endings))) {
    const char c = text[at++];
    const bool expands = is_shell && quote != '\'' && at < text.size();
    if (quote != 0 ? c == quote : is_one_of(c, "'\"`")) {
      quote = quote != 0 ? '\0' : c;
    } else if (expands && c == '\\') {
      if (text[at++] != '\n') word.text += text[at - 1];
    } else if (expands && c == '$' && is_one_of(text[at], "({")) {
      const std::size_t end = after_brackets(text, at);
      word.text += text.substr(at - 1, end - at + 1);
      at = end;
    } else {
      word.text += c;
      word.has_wildcard = word.has_wildcard || (c == '*' && quote == 0);
    }
  }
  word.end = at;
  word.has_open_quote = quote != 0;
  return word;
}

std::vector<ShellWords> split_programs(std::string_view text) {
  std::vector<ShellWords> programs(1);
  bool is_redirection = false;
  for (std::size_t at = 0; at < text.size();) {
    if (text.substr(at).starts_with("\\\n")) {
      at += 2;
    } else if (text[at] == '#') {
      at = std::min(text.find('\n', at), text.size());
    } else if (is_one_of(text[at], "<>")) {
      is_redirection = true;
      at = std::min(text.find_first_not_of("<>&|", at), text.size());
    } else if (is_one_of(text[at], " \t\r\n;&|()")) {
      if (!is_one_of(text[at++], " \t\r") && !programs.back().empty()) programs.emplace_back();
    } else {
      ShellWord word = read_word(text, at);
      at = word.end;
      const bool is_descriptor = word.end == word.begin + 1 && at < text.size() &&
                                 is_one_of(text[at], "<>") && is_one_of(text[word.begin], "0123456789");
      if (!std::exchange(is_redirection, false) && !is_descriptor) programs.back().push_back(std::move(word));
    }
  }
  return programs;
}

}  // namespace benchgate
