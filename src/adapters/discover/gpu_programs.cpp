#include <algorithm>

#include <fmt/format.h>
#include <re2/re2.h>

#include "adapters/discover/discover.hpp"
#include "adapters/discover/makefile.hpp"
#include "core/util/text.hpp"

namespace benchgate {
namespace {

/// It always names its targets, since a bare `make` may format, test or install. Empty if none is known.
std::string make_command_for(const Survey& survey, const std::string& command) {
  std::vector<fs::path> words;
  for (const std::string& word : split(command, ' ')) words.push_back(fs::path(word).lexically_normal());
  std::vector<std::string> for_libraries;
  for (const Makefile& makefile : makefiles_in(survey)) {
    std::string libraries;
    for (const std::string& target : makefile.file_targets()) {
      if (!makefile.builds_directly(target)) continue;
      if (std::ranges::count(words, makefile.folder() / target) > 0)
        return makefile.make_command() + ' ' + shell_word(target);
      if (target.ends_with(".so")) libraries += ' ' + shell_word(target);
    }
    if (!libraries.empty()) for_libraries.push_back(makefile.make_command() + libraries);
  }
  // The text does not show every target, but a program that the repository lacks must be one.
  const fs::path& program = words.front();
  const bool is_local = command.starts_with("./") || (program.is_relative() && program.has_parent_path());
  if (is_local && !survey.has(program) && survey.has("Makefile")) return "make " + shell_word(program);
  // A script runs its kernels from a library.
  return fmt::format("{}", fmt::join(for_libraries, " && "));
}

}  // namespace

std::optional<std::string> example_gpu_command(const Survey& survey) {
  static const RE2 uses_gpu(
      R"((?m)^\s*(?:import|from) (?:torch|triton|cupy|jax|warp|numba\.cuda|numba import cuda)\b)");
  static const RE2 is_example(R"((?i)example|demo|sample|train|main)");
  std::optional<std::string> command;
  if (!survey.files_named("*.cu").empty())
    command = survey.has("CMakeLists.txt") ? std::string(proposed_build_folder) + "/PROGRAM" : "./PROGRAM";
  for (const fs::path& file : survey.files_named("*.py")) {
    if (!RE2::PartialMatch(survey.text_of(file), uses_gpu)) continue;
    if (RE2::PartialMatch(file.string(), is_example)) return "python3 " + shell_word(file);
    if (!command) command = "python3 SCRIPT.py";
  }
  return command;
}

Proposal traced_program(const Survey& survey, const std::string& command) {
  Proposal proposal{.found = "Each kernel that this command runs is a benchmark.",
                    .tool = Tool::trace,
                    .name = "kernels",
                    .run = command};
  if (command.find(proposed_build_folder) != std::string::npos && survey.has("CMakeLists.txt")) {
    proposal.prepare = cmake_configure_command(survey);
    proposal.build = cmake_build_command();
  } else if (!survey.files_named("*.cu").empty()) {
    proposal.build = make_command_for(survey, command);
    if (proposal.build.empty()) proposal.found += " If it needs a build, add one.";
  }
  return proposal;
}

}  // namespace benchgate
