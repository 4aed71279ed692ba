#include "adapters/drivers/shell_command.hpp"

#include <algorithm>
#include <utility>

#include "core/util/text.hpp"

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

ShellCommand::Word read_word(std::string_view text, std::size_t at) {
  ShellCommand::Word word{.begin = at};
  for (char quote = 0; at < text.size() && (quote != 0 || !is_one_of(text[at], " \t\r\n;&|()<>"));) {
    const char c = text[at++];
    const bool expands = quote != '\'' && at < text.size();
    if (c == quote || (quote == 0 && is_one_of(c, "'\"`"))) {
      quote = c == quote ? '\0' : c;
    } else if (expands && c == '\\') {
      if (text[at++] != '\n') word.text += text[at - 1];
    } else if (expands && c == '$' && is_one_of(text[at], "({")) {
      const std::size_t end = after_brackets(text, at);
      word.text += text.substr(at - 1, end - at + 1);
      at = end;
    } else {
      word.text += c;
    }
  }
  word.end = at;
  return word;
}

std::vector<ShellCommand::Words> split_programs(std::string_view text) {
  std::vector<ShellCommand::Words> programs(1);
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
      ShellCommand::Word word = read_word(text, at);
      at = word.end;
      const bool is_descriptor = word.end == word.begin + 1 && at < text.size() &&
                                 is_one_of(text[at], "<>") && is_one_of(text[word.begin], "0123456789");
      if (!std::exchange(is_redirection, false) && !is_descriptor) programs.back().push_back(std::move(word));
    }
  }
  return programs;
}

std::vector<std::size_t> places_of(std::string_view text, std::string_view part) {
  std::vector<std::size_t> places;
  for (auto at = text.find(part); at != std::string_view::npos; at = text.find(part, at + 1))
    places.push_back(at);
  return places;
}

}  // namespace

ShellCommand::ShellCommand(std::string text) : text_(std::move(text)), programs_(split_programs(text_)) {}

bool ShellCommand::sets(std::string_view flag) const {
  return std::ranges::any_of(places_of(text_, flag), [&](std::size_t at) {
    const std::size_t end = at + flag.size();
    return (at == 0 || is_one_of(text_[at - 1], " \t\n'\"=;(")) &&
           (end == text_.size() || is_one_of(text_[end], " \t\r\n'\"=;)"));
  });
}

std::size_t ShellCommand::args_placeholders() const {
  return places_of(text_, args_placeholder).size();
}

std::span<const ShellCommand::Word> ShellCommand::invocation_of(std::string_view program,
                                                                std::string_view subcommand) const {
  std::span<const Word> found;
  for (const Words& words : programs_) {
    const auto name = std::ranges::find_if(words, [&](const Word& word) {
      return word.text.substr(word.text.rfind('/') + 1) == program &&
             word.text.find('=') == std::string::npos;
    });
    if (name == words.end() || words.front().text == "cd") continue;
    if (!subcommand.empty() && std::ranges::find(name, words.end(), subcommand, &Word::text) == words.end())
      continue;
    if (!found.empty()) return {};
    found = {name, words.end()};
  }
  return found;
}

std::string ShellCommand::with(const Flags& flags, std::vector<Edit> edits) const {
  return with_at(text_.size(), flags, std::move(edits));
}

std::string ShellCommand::with_at(std::size_t place, const Flags& flags, std::vector<Edit> edits) const {
  const auto placeholders = places_of(text_, args_placeholder);
  for (const std::size_t at : placeholders)
    edits.push_back({at, at + args_placeholder.size(), shell_words(flags)});
  if (placeholders.empty() && !flags.empty()) edits.push_back({place, place, ' ' + shell_words(flags)});
  // From the end, so that the places stay right. Edits at one place keep their order.
  std::ranges::stable_sort(edits, {}, &Edit::begin);
  std::ranges::reverse(edits);
  std::string script = text_;
  for (const Edit& edit : edits) script.replace(edit.begin, edit.end - edit.begin, edit.text);
  return script;
}

std::string shell_words(const Flags& flags) {
  std::string text;
  for (const std::string& flag : flags) text += (text.empty() ? "" : " ") + shell_quote(flag);
  return text;
}

Flags operator+(Flags flags, const Flags& more) {
  flags.insert(flags.end(), more.begin(), more.end());
  return flags;
}

}  // namespace benchgate
