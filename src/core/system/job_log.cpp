#include "core/system/job_log.hpp"

#include <cstdio>

#include <fmt/format.h>

#include "core/system/files.hpp"
#include "core/system/secrets.hpp"
#include "core/util/text.hpp"

namespace benchgate {
namespace {

bool is_actions_job() {
  return environment_variable("GITHUB_ACTIONS") == "true" || environment_variable("GITEA_ACTIONS") == "true";
}

/// Puts a space after the first character of each line that starts with one of the `commands`.
std::string break_line_starts(std::string_view text, std::initializer_list<std::string_view> commands) {
  std::string result;
  while (!text.empty()) {
    std::string line(text.substr(0, std::min(text.find_first_of("\r\n"), text.size() - 1) + 1));
    text.remove_prefix(line.size());
    // GitHub's runner also skips white space that is not ASCII.
    std::size_t start = 0;
    while (start < line.size() && (line[start] <= ' ' || line[start] > '~')) ++start;
    for (const std::string_view command : commands) {
      if (std::string_view(line).substr(start).starts_with(command)) line.insert(start + 1, " ");
    }
    result += line;
  }
  return result;
}

}  // namespace

std::string without_runner_commands(std::string text) {
  if (environment_variable("BUILDKITE") == "true")
    return break_line_starts(text, {"--- ", "+++ ", "~~~ ", "^^^ "});
  if (!is_actions_job()) return text;
  const bool is_json = text.starts_with('{');
  return break_line_starts(replace_all(std::move(text), "##[", is_json ? R"(#\u0023[)" : "## ["), {"::"});
}

void print_message(std::string_view text) {
  std::fputs(without_runner_commands(mask_secrets(std::string(text))).c_str(), stderr);
}

void print_warning(std::string_view text) {
  if (!is_actions_job()) return print_message(fmt::format("benchgate: warning: {}\n", printable(text)));
  std::fputs("::warning::", stderr);
  print_message(fmt::format("benchgate: {}\n", replace_all(printable(text), "%", "%25")));
}

}  // namespace benchgate
