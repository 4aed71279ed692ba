#include "app/arguments/parse.hpp"

#include <algorithm>

#include <fmt/core.h>
#include <unistd.h>

#include "app/arguments/help.hpp"
#include "core/system/program_main.hpp"
#include "core/system/terminal.hpp"
#include "core/util/error.hpp"
#include "core/util/text.hpp"

namespace benchgate {
namespace {

std::string full_name(const CLI::App& command) {
  return (command.get_parent() == nullptr ? "" : full_name(*command.get_parent()) + ' ') + command.get_name();
}

std::vector<const CLI::App*> commands_of(const CLI::App& parent) {
  return parent.get_subcommands(nullptr);
}

/// The innermost one that the arguments named, as far as they were parsed.
const CLI::App* chosen_command(const CLI::App* parent) {
  for (const CLI::App* command : commands_of(*parent)) {
    if (command->parsed()) return chosen_command(command);
  }
  return parent;
}

Help help_for(const CLI::App& command) {
  Help help{full_name(command), command.get_description(), " [OPTIONS]", {}, command.get_footer()};
  Help::Section commands{"Commands"};
  Help::Section arguments{"Arguments"};
  Help::Section options{"Options"};
  for (const CLI::Option* option : command.get_options()) {
    if (option == command.get_help_ptr() || option->get_group().empty()) continue;
    const std::string name = option->get_name();
    const std::string term = option->get_expected_max() == 0 ? name : name + ' ' + option->get_type_name();
    if (option->get_positional()) {
      arguments.entries.push_back({name, option->get_description()});
      help.synopsis += option->get_required() ? ' ' + name : " [" + name + ']';
    } else {
      options.entries.push_back({term, option->get_description()});
      if (option->get_required()) help.synopsis += ' ' + term;
    }
  }
  for (const CLI::App* inner : commands_of(command))
    commands.entries.push_back({inner->get_name(), inner->get_description()});
  if (!commands.entries.empty())
    help.synopsis += command.get_require_subcommand_min() > 0 ? " COMMAND" : " [COMMAND]";
  for (const Help::Section& section : {commands, arguments, options}) {
    if (!section.entries.empty()) help.sections.push_back(section);
  }
  return help;
}

void collect_help(const CLI::App& command, std::vector<Help>& pages) {
  pages.push_back(help_for(command));
  for (const CLI::App* inner : commands_of(command)) collect_help(*inner, pages);
}

/// CLI11 only lists what it did not expect, and never guesses what was meant.
std::string complaint_about(const CLI::App& program, const CLI::App& command, const CLI::ParseError& error) {
  const std::vector<std::string> extras = program.remaining(true);
  if (extras.empty()) return printable(error.what());
  const bool is_option = extras.front().starts_with("--");
  std::vector<std::string> names;
  if (is_option) {
    for (const CLI::Option* option : command.get_options()) {
      if (option->nonpositional() && !option->get_group().empty()) names.push_back(option->get_name());
    }
  } else {
    for (const CLI::App* inner : commands_of(command)) names.push_back(inner->get_name());
  }
  if (names.empty()) return printable(error.what());
  return unknown_choice(is_option ? "option" : "command", extras.front().substr(0, extras.front().find('=')),
                        std::vector<std::string_view>(names.begin(), names.end()));
}

}  // namespace

bool parse_command_line(CLI::App& program, int argc, char** argv) {
  constexpr std::size_t widest_help = 100;
  program.set_version_flag("--version", program.get_name() + " " BENCHGATE_VERSION)
      ->description("Print the version");
  // For the build, so that the man page cannot drift from the options.
  if (argc == 2 && std::string_view(argv[1]) == "--man-page") {
    std::vector<Help> pages;
    collect_help(program, pages);
    print_result(man_page(pages));
    return false;
  }
  try {
    program.parse(argc, argv);
    return true;
  } catch (const CLI::CallForHelp&) {
    const std::size_t width = std::min(terminal_width(STDOUT_FILENO).value_or(widest_help), widest_help);
    print_result(help_text(help_for(*chosen_command(&program)), width));
  } catch (const CLI::CallForVersion& version) {
    print_result(version.what() + std::string("\n"));
  } catch (const CLI::ParseError& error) {
    const CLI::App& command = *chosen_command(&program);
    throw InputError(fmt::format("{}\nRun \"{} --help\" for its usage and an example.",
                                 complaint_about(program, command, error), full_name(command)));
  }
  return false;
}

}  // namespace benchgate
