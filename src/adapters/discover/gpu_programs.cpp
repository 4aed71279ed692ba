#include <re2/re2.h>

#include "adapters/discover/discover.hpp"

namespace benchgate {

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
  } else if (survey.has("Makefile") && !survey.files_named("*.cu").empty()) {
    proposal.build = "make";
  }
  return proposal;
}

}  // namespace benchgate
