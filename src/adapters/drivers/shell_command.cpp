#include "adapters/drivers/shell_command.hpp"

#include <algorithm>
#include <utility>

#include "core/util/text.hpp"

namespace benchgate {
namespace {

bool is_boundary(char c, std::string_view boundaries) {
  return boundaries.find(c) != std::string_view::npos;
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
    return (at == 0 || is_boundary(text_[at - 1], " \t\n'\"=;(")) &&
           (end == text_.size() || is_boundary(text_[end], " \t\r\n'\"=;)"));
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
