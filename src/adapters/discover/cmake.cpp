#include <algorithm>
#include <map>

#include <fmt/format.h>
#include <re2/re2.h>

#include "adapters/discover/cmake_targets.hpp"
#include "adapters/discover/cpp_sources.hpp"
#include "adapters/discover/discover.hpp"
#include "core/util/error.hpp"
#include "core/util/text.hpp"

namespace benchgate {
namespace {

bool lies_in(const fs::path& file, const fs::path& folder) {
  return folder.empty() || file.string().starts_with(folder.string() + '/');
}

std::string cmake_code_under(const Survey& survey, const fs::path& folder) {
  std::string code;
  for (const char* pattern : {"CMakeLists.txt", "*.cmake"}) {
    for (const fs::path& file : survey.files_named(pattern)) {
      if (lies_in(file, folder)) code += survey.text_of(file) + '\n';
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

std::string argument_of(const BenchmarkTarget& target) {
  return target.argument.empty() ? "" : ' ' + shell_word(target.argument);
}

/// Programs that lie in one folder under their targets' names share a suite with `each`.
std::vector<Proposal> proposals_for(const std::vector<BenchmarkTarget>& targets, const std::string& prepare) {
  std::map<std::pair<Tool, std::string>, std::vector<BenchmarkTarget>> groups;
  for (const BenchmarkTarget& target : targets) {
    const std::string pattern = target.program.filename() == target.name
                                    ? shell_word(target.program.parent_path()) + "/{target}"
                                    : shell_word(target.program);
    groups[{target.tool, pattern + argument_of(target)}].push_back(target);
  }
  std::vector<Proposal> proposals;
  for (const auto& [key, members] : groups) {
    const auto& [tool, pattern] = key;
    const bool is_alone = members.size() == 1;
    const std::string name = is_alone ? members.front().name : "{target}";
    proposals.push_back(
        {.found = "CMake: " + counted(members.size(), harness_title(tool) + " program"),
         .tool = tool,
         .name = name,
         .prepare = prepare,
         .build = cmake_build_command() + " --target " + (is_alone ? shell_word(name) : name),
         .run = is_alone ? shell_word(members.front().program) + argument_of(members.front()) : pattern});
    if (is_alone) continue;
    for (const BenchmarkTarget& target : members) proposals.back().each.push_back(target.name);
  }
  return proposals;
}

std::vector<Proposal> configure_and_look(const Survey& survey, const fs::path& source,
                                         const std::string& code, const std::vector<std::string>& parts) {
  survey.progress(fmt::format("Configuring with CMake{}{}, to list the targets", parts.empty() ? "" : " and ",
                              fmt::join(parts, ", ")));
  const TemporaryFolder build;
  std::vector<std::string> options = options_for(code, survey);
  // First, so that the user's own settings win.
  for (const std::string& part : parts) options.insert(options.begin(), "-D" + part + "=ON");
  std::vector<BenchmarkTarget> targets =
      benchmark_targets(survey, survey.root / source, build.path(), options);
  for (BenchmarkTarget& target : targets) {
    // Some projects write their programs into the source tree.
    const fs::path in_build = target.program.lexically_relative(build.path());
    target.program = *in_build.begin() != ".." ? proposed_build_folder / in_build
                                               : "." / target.program.lexically_relative(survey.root);
  }
  return proposals_for(targets, configure_command(source, options, code));
}

std::vector<fs::path> benchmark_sources(const Survey& survey) {
  std::vector<fs::path> sources;
  for (const char* pattern : {"*.cpp", "*.cc", "*.cxx", "*.cu", "*.hip"}) {
    std::ranges::copy_if(survey.files_named(pattern), std::back_inserter(sources), [&](const fs::path& file) {
      return harness_in_source(survey.text_of(file)).has_value();
    });
  }
  return sources;
}

/// A large project has an option for each of its parts, such as FOO_ENABLE_SORT for the folder `sort`. These
/// are the options of the parts that have benchmarks, the part with the most first.
std::vector<std::string> part_options(const std::string& own_code, const fs::path& project,
                                      const std::vector<fs::path>& sources) {
  static const RE2 option(R"((?im)^\s*(?:cmake_dependent_)?option\s*\(\s*(\w+)\s)");
  constexpr std::size_t most_attempts = 4;
  const auto stem = [](std::string word) {
    word = lower_case(word);
    for (const std::string_view ending : {"ing", "s"}) {
      if (word.ends_with(ending)) word.resize(word.size() - ending.size());
    }
    return word;
  };
  std::vector<std::pair<std::ptrdiff_t, std::string>> counted_options;
  re2::StringPiece rest(own_code);
  for (std::string name; RE2::FindAndConsume(&rest, option, &name);) {
    const std::string part = stem(name.substr(name.rfind('_') + 1));
    const auto files = std::ranges::count_if(sources, [&](const fs::path& file) {
      return lies_in(file, project) && stem(*file.lexically_relative(project).begin()) == part;
    });
    if (files > 0 && !part.starts_with("bench")) counted_options.emplace_back(files, name);
  }
  std::ranges::stable_sort(counted_options, std::greater{});
  std::vector<std::string> names(std::min(counted_options.size(), most_attempts));
  for (std::size_t i = 0; i < names.size(); ++i) names[i] = counted_options[i].second;
  return names;
}

/// Tries the project as it is, then with every part that has benchmarks, and then with one part at a time.
std::vector<Proposal> look_in_parts(const Survey& survey, const fs::path& folder, const std::string& code,
                                    const std::vector<std::string>& parts) {
  if (auto proposals = configure_and_look(survey, folder, code, {}); !proposals.empty() || parts.empty())
    return proposals;
  std::string failure;
  try {
    return configure_and_look(survey, folder, code, parts);
  } catch (const InputError& error) {
    failure = error.what();
  }
  for (const std::string& part : parts.size() > 1 ? parts : std::vector<std::string>{}) {
    try {
      std::vector<Proposal> proposals = configure_and_look(survey, folder, code, {part});
      if (proposals.empty()) continue;
      proposals.front().found += fmt::format(", in {} alone, since {} could not be configured together", part,
                                             fmt::join(parts, ", "));
      return proposals;
    } catch (const InputError&) {
      continue;
    }
  }
  throw InputError(failure);
}

/// Such a folder often cannot be configured alone, and its errors would only mislead.
bool is_part_of_parent(const Survey& survey, const fs::path& folder) {
  for (fs::path parent = folder; !parent.empty();) {
    parent = parent.parent_path();
    const RE2 adds_it(R"((?i)add_subdirectory\s*\(\s*"?(?:\$\{\w+\}/|\./)?)" +
                      RE2::QuoteMeta(folder.lexically_relative(parent).string()) + R"(/?["\s)])");
    if (RE2::PartialMatch(survey.text_of(parent / "CMakeLists.txt"), adds_it)) return true;
  }
  return false;
}

}  // namespace

std::string cmake_configure_command(const Survey& survey) {
  const std::string code = cmake_code_under(survey, {});
  return configure_command({}, options_for(code, survey), code);
}

std::string cmake_build_command() {
  return fmt::format("cmake --build {} --parallel $(nproc)", proposed_build_folder);
}

std::vector<Proposal> discover_cmake(const Survey& survey) {
  static const RE2 declares_project(R"((?im)^\s*project\s*\()");
  static const RE2 mentions_library(R"((?i)\b(?:benchmark(?:_main)?|nvbench|benchgate|gbench)\b)");
  static const RE2 is_library_itself(R"((?im)^\s*project\s*\(\s*(?:nvbench\b|catch2\b|benchmark\s+VERSION))");
  const auto lists = survey.files_named("CMakeLists.txt");
  const std::vector<fs::path> sources = lists.empty() ? lists : benchmark_sources(survey);
  std::string first_failure;
  for (const fs::path& file : lists) {
    const fs::path folder = file.parent_path();
    const std::string own = survey.text_of(file);
    if (!RE2::PartialMatch(own, declares_project)) continue;
    if (!folder.empty() && RE2::PartialMatch(own, is_library_itself)) continue;
    const std::string code = cmake_code_under(survey, folder);
    const bool has_sources =
        std::ranges::any_of(sources, [&](const fs::path& source) { return lies_in(source, folder); });
    if (!has_sources && !RE2::PartialMatch(code, mentions_library)) continue;
    try {
      if (auto proposals = look_in_parts(survey, folder, code, part_options(own, folder, sources));
          !proposals.empty())
        return proposals;
    } catch (const InputError& error) {
      // The benchmarks may be a project of their own, further down.
      if (first_failure.empty() && !is_part_of_parent(survey, folder)) first_failure = error.what();
    }
  }
  if (!first_failure.empty()) throw InputError(first_failure);
  return {};
}

}  // namespace benchgate
