#include <algorithm>
#include <map>

#include <fmt/core.h>
#include <re2/re2.h>

#include "discover/cmake_targets.hpp"
#include "discover/discover.hpp"
#include "model/error.hpp"
#include "model/text.hpp"

namespace benchgate {
namespace {

std::string cmake_code_under(const Survey& survey, const fs::path& folder) {
  std::string code;
  for (const char* pattern : {"CMakeLists.txt", "*.cmake"}) {
    for (const fs::path& file : survey.files_named(pattern)) {
      if (folder.empty() || file.string().starts_with(folder.string() + '/'))
        code += survey.text_of(file) + '\n';
    }
  }
  return code;
}

/// Benchmarks are usually off until an option such as FOO_BUILD_BENCHMARKS is set.
std::vector<std::string> options_for(const std::string& code, const Survey& survey) {
  static const RE2 option(
      R"((?im)^\s*(?:cmake_dependent_)?option\s*\(\s*(\w*bench(?:es|marks?|marking)?(?:_tests?|_suite)?)\s)");
  static const RE2 means_something_else(
      R"((?i)(?:^|_)(?:SYSTEM|EXTERNAL|INSTALL|DOWNLOAD|FETCH|SKIP|NO|DISABLE|WITHOUT|RUN)_)");
  std::vector<std::string> options{"-DCMAKE_BUILD_TYPE=Release"};
  if (environment_variable("CMAKE_GENERATOR") == "Ninja Multi-Config") options.emplace_back("-GNinja");
  re2::StringPiece rest(code);
  for (std::string name; RE2::FindAndConsume(&rest, option, &name);) {
    const std::string setting = "-D" + name + "=ON";
    if (!RE2::PartialMatch(name, means_something_else) &&
        std::ranges::find(options, setting) == options.end())
      options.push_back(setting);
  }
  // Last, so that they win.
  options.insert(options.end(), survey.cmake_options.begin(), survey.cmake_options.end());
  return options;
}

std::string configure_command(const fs::path& source, const std::vector<std::string>& options,
                              const std::string& code) {
  std::string command =
      fmt::format("cmake -S {} -B {}", shell_word(source.empty() ? "." : source), proposed_build_folder);
  for (const std::string& option : options) command += ' ' + shell_word(option);
  if (lower_case(code).find("cpm") != std::string::npos) command += " -DCPM_SOURCE_CACHE={cache}";
  return command;
}

/// Programs that lie in one folder under their targets' names share a suite with `each`.
std::vector<Proposal> proposals_for(const std::vector<BenchmarkTarget>& targets, const std::string& prepare) {
  std::map<std::pair<Tool, std::string>, std::vector<BenchmarkTarget>> groups;
  for (const BenchmarkTarget& target : targets) {
    const std::string pattern = target.program.filename() == target.name
                                    ? shell_word(target.program.parent_path()) + "/{target}"
                                    : shell_word(target.program);
    groups[{target.tool, pattern}].push_back(target);
  }
  std::vector<Proposal> proposals;
  for (const auto& [key, members] : groups) {
    const auto& [tool, pattern] = key;
    const bool is_alone = members.size() == 1;
    const std::string name = is_alone ? members.front().name : "{target}";
    proposals.push_back(
        {.found = "CMake: " + counted(members.size(),
                                      tool == Tool::nvbench ? "nvbench program" : "Google Benchmark program"),
         .tool = tool,
         .name = name,
         .prepare = prepare,
         .build = fmt::format("cmake --build {} --parallel $(nproc) --target {}", proposed_build_folder,
                              is_alone ? shell_word(name) : name),
         .run = is_alone ? shell_word(members.front().program) : pattern});
    if (is_alone) continue;
    for (const BenchmarkTarget& target : members) proposals.back().each.push_back(target.name);
  }
  return proposals;
}

std::vector<Proposal> configure_and_look(const Survey& survey, const fs::path& source,
                                         const std::string& code) {
  survey.progress("Configuring with CMake, to list the targets");
  const TemporaryFolder build;
  const std::vector<std::string> options = options_for(code, survey);
  std::vector<BenchmarkTarget> targets = benchmark_targets(survey.root / source, build.path(), options);
  for (BenchmarkTarget& target : targets) {
    // Some projects write their programs into the source tree.
    const fs::path in_build = target.program.lexically_relative(build.path());
    target.program = *in_build.begin() != ".." ? proposed_build_folder / in_build
                                               : "." / target.program.lexically_relative(survey.root);
  }
  return proposals_for(targets, configure_command(source, options, code));
}

}  // namespace

std::vector<Proposal> discover_cmake(const Survey& survey) {
  static const RE2 declares_project(R"((?im)^\s*project\s*\()");
  static const RE2 mentions_library(R"((?i)\b(?:benchmark(?:_main)?|nvbench|benchgate|gbench)\b)");
  static const RE2 is_library_itself(R"((?im)^\s*project\s*\(\s*(?:nvbench\b|benchmark\s+VERSION))");
  std::string first_failure;
  for (const fs::path& file : survey.files_named("CMakeLists.txt")) {
    const std::string own = survey.text_of(file);
    if (!RE2::PartialMatch(own, declares_project)) continue;
    if (file.has_parent_path() && RE2::PartialMatch(own, is_library_itself)) continue;
    const std::string code = cmake_code_under(survey, file.parent_path());
    if (!RE2::PartialMatch(code, mentions_library)) continue;
    try {
      if (auto proposals = configure_and_look(survey, file.parent_path(), code); !proposals.empty())
        return proposals;
    } catch (const InputError& error) {
      // The benchmarks may be a project of their own, further down.
      if (first_failure.empty()) first_failure = error.what();
    }
  }
  if (!first_failure.empty()) throw InputError(first_failure);
  return {};
}

}  // namespace benchgate
