#include "reporting/render/commands.hpp"

#include <algorithm>
#include <cmath>
#include <set>

#include <fmt/core.h>

#include "core/util/glob.hpp"
#include "core/util/text.hpp"

namespace benchgate {
namespace {

std::string option_text(std::string_view option, const std::string& value) {
  return fmt::format(" {}{}{}", option, value.starts_with('-') ? '=' : ' ', shell_quote(value));
}

/// One line of text, whatever the pattern holds.
std::string pattern_option(std::string_view option, std::string pattern) {
  if (printable(pattern) != pattern)
    std::ranges::replace_if(pattern, [](char c) { return c < ' ' || c > '~'; }, '?');
  return option_text(option, pattern);
}

/// A comment has room for only so much. Without its filters, a command still measures what they selected.
constexpr std::size_t longest_options = 2000;

std::string options_for(const RunArguments& arguments) {
  std::string options;
  for (const std::string& suite : arguments.suites) options += pattern_option("--suite", suite);
  std::string filters;
  for (const std::string& filter : arguments.filters) filters += pattern_option("--filter", filter);
  if (options.size() + filters.size() <= longest_options) options += filters;
  // A subfolder's file is found by itself, and --config would make its commands start at the top.
  if (!arguments.config.empty() && arguments.folder.empty())
    options += option_text("--config", printable(arguments.config));
  if (arguments.threshold) options += fmt::format(" --threshold {:g}%", 100 * *arguments.threshold);
  if (arguments.budget_seconds) options += fmt::format(" --budget {:.9g}s", *arguments.budget_seconds);
  if (arguments.max_rounds) options += fmt::format(" --max-rounds {}", *arguments.max_rounds);
  return options;
}

std::optional<std::string> vary_option(const Sides<Revision>& revision) {
  if (revision.current.setting.empty()) return std::nullopt;
  const auto escaped = [](const std::string& text) { return replace_all(printable(text), ",", "\\,"); };
  const std::string& later = revision.current.setting;
  return option_text("--vary",
                     escaped(revision.previous.setting) + ',' + escaped(later.substr(later.find('=') + 1)));
}

/// In a subshell, so that the next line starts at the top again.
std::string in_folder(const RunArguments& arguments, const std::string& command) {
  if (arguments.folder.empty()) return command;
  return fmt::format("(cd {} && {})", shell_quote("./" + printable(arguments.folder)), command);
}

}  // namespace

std::string run_commands(const Report& report) {
  std::string lines;
  for (const std::string& base : base_commits(report)) {
    const std::string plain =
        fmt::format("benchgate run {}{}", base,
                    vary_option(report.revision).value_or(' ' + report.revision.current.commit));
    for (const RunArguments& arguments :
         report.arguments.empty() ? std::vector<RunArguments>(1) : report.arguments) {
      const std::string line = in_folder(arguments, plain + options_for(arguments));
      if (lines.size() + line.size() <= 2 * longest_options) lines += (lines.empty() ? "" : "\n") + line;
    }
  }
  return lines.empty() ? fmt::format("benchgate run {} {}", report.revision.previous.commit,
                                     report.revision.current.commit)
                       : lines;
}

std::string bisect_command(const Report& report) {
  constexpr std::size_t enough_bytes = 600;
  const auto& [previous, current] = report.revision;
  std::vector<const Row*> rows;
  for (const Row& row : report.rows) {
    if (row.verdict == Verdict::regressed && row.ratio) rows.push_back(&row);
  }
  if (rows.empty() || !is_commit_id(previous.commit) || !is_commit_id(current.commit) || current.modified ||
      !current.setting.empty())
    return {};
  std::ranges::stable_sort(rows, std::greater{},
                           [](const Row* row) { return std::abs(std::log(*row->ratio)); });
  std::set<std::string> given;
  std::string options;
  for (const Row* row : rows) {
    if (options.size() > enough_bytes) break;
    for (const std::string& option :
         {row->id.suite.empty() ? "" : pattern_option("--suite", escape_glob(row->id.suite)),
          pattern_option("--filter", escape_glob(row->id.name))}) {
      if (given.insert(option).second) options += option;
    }
  }
  const std::string command =
      fmt::format("benchgate bisect {} {}{}",
                  rows.front()->previous_commit.empty() ? previous.commit : rows.front()->previous_commit,
                  current.commit, options);
  return report.arguments.empty() ? command : in_folder(report.arguments.front(), command);
}

}  // namespace benchgate
