#include "forge_sync/command_text.hpp"

#include <algorithm>

#include "core/util/error.hpp"
#include "core/util/limits.hpp"
#include "core/util/shell_words.hpp"
#include "core/util/text.hpp"

namespace benchgate {
namespace {

constexpr std::string_view command_word = "/benchgate";

/// Takes the next word off `rest`.
std::optional<std::string> take_word(std::string_view& rest) {
  rest = trim(rest);
  if (rest.empty()) return std::nullopt;
  const ShellWord word = read_word(rest, 0, WordSyntax::only_quotes);
  if (word.has_open_quote) throw InputError("A quote is not closed.");
  rest.remove_prefix(word.end);
  return word.text;
}

std::string commit_named(const std::string& word) {
  std::string commit = lower_case(word);
  if (commit.size() < 7 || commit.find_first_not_of("0123456789abcdef") != std::string::npos)
    throw InputError('"' + abbreviate(word, 100) + "\" is not a commit id of seven digits or more.");
  return commit;
}

void read_run(std::string_view rest, CommentCommand& command) {
  while (const auto word = take_word(rest)) {
    if (!word->starts_with('-') && command.commit.empty()) {
      command.commit = commit_named(*word);
      continue;
    }
    const std::string option = word->substr(0, word->find('='));
    if (option != "--suite" && option != "--filter")
      throw InputError('"' + abbreviate(option, 100) + "\" is not an option.");
    const std::string value =
        option == *word ? take_word(rest).value_or("") : word->substr(option.size() + 1);
    if (value.empty()) throw InputError(option + " needs a value.");
    (option == "--suite" ? command.suites : command.filters).push_back(value);
  }
}

}  // namespace

std::optional<Comment> command_in(Comment comment) {
  const std::string_view text = trim(comment.text);
  std::string line(text.substr(0, std::min(text.find_first_of("\r\n"), limits::name_bytes)));
  std::ranges::replace(line, '\t', ' ');
  if (comment.pull_request == 0 || comment.edited || line.substr(0, line.find(' ')) != command_word)
    return std::nullopt;
  comment.text = printable(line);
  return comment;
}

CommentCommand parse_command(const std::string& line) {
  std::string_view rest = std::string_view(line).substr(command_word.size());
  const std::string verb = take_word(rest).value_or("");
  CommentCommand command;
  if (verb == "run") {
    read_run(rest, command);
  } else if (verb == "cancel") {
    command.verb = CommentCommand::Verb::cancel;
    if (take_word(rest)) throw InputError("cancel takes nothing after it.");
  } else if (verb == "accept") {
    command.verb = CommentCommand::Verb::accept;
    const auto commit = take_word(rest);
    command.reason = trim(rest);
    if (!commit || command.reason.empty()) throw InputError("accept needs the commit id, and then a reason.");
    command.commit = commit_named(*commit);
  } else if (verb == "help") {
    command.verb = CommentCommand::Verb::help;
  } else {
    throw InputError("That is not a command.");
  }
  return command;
}

}  // namespace benchgate
