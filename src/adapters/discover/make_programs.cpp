// CUDA programs that Make builds, and that print their own times.

#include <algorithm>

#include <fmt/core.h>
#include <re2/re2.h>

#include "adapters/discover/cpp_sources.hpp"
#include "adapters/discover/makefile.hpp"
#include "adapters/discover/printf_formats.hpp"
#include "adapters/formats/text_input.hpp"
#include "core/util/text.hpp"

namespace benchgate {
namespace {

bool is_program_target(const std::string& target) {
  static const std::set<fs::path> extensions{"", ".out", ".exe", ".x", ".bin"};
  // Such a target may have sources as its prerequisites, yet make no file of its own name.
  static const RE2 chore("all|default|build|run|check|test|install|profile|format|lint");
  return extensions.contains(fs::path(target).extension()) && !RE2::FullMatch(target, chore);
}

/// Whether it needs what a plain command in a fresh checkout lacks: a launcher, arguments or a download.
bool needs_more_than_a_command(const Survey& survey, const std::string& code) {
  static const RE2 launcher_or_arguments(
      R"(\bMPI_Init\b|\bif\s*\(\s*argc\s*(?:<|!=)\s*[2-9]\s*\)\s*(?:\{[^{}]*)?\b(?:exit|return)\b)");
  static const RE2 data_file(
      R"re("(?:[^"\n]*/)?([\w.-]+\.(?:bin|pt|npy|safetensors|gguf|onnx))"(\s*,\s*"[wa])?)re");
  re2::StringPiece rest(code);
  for (std::string name, is_written; RE2::FindAndConsume(&rest, data_file, &name, &is_written);) {
    if (is_written.empty() && survey.files_named(name).empty()) return true;
  }
  return RE2::PartialMatch(code, launcher_or_arguments);
}

/// Adds the project's files that these include, however indirectly. The compiler's search path is not known,
/// so a header that does not lie beside its user may be any file of that name.
void add_included_files(const Survey& survey, std::set<std::string>& files) {
  static const RE2 directive(R"((?m)^\s*#\s*include\s*["<]([^">\n]+))");
  for (std::vector<std::string> pending(files.begin(), files.end()); !pending.empty();) {
    const fs::path file = pending.back();
    pending.pop_back();
    const std::string code = clean_text(survey.text_of(file));
    re2::StringPiece rest(code);
    for (std::string name; RE2::FindAndConsume(&rest, directive, &name);) {
      const std::string beside = (file.parent_path() / name).lexically_normal();
      const bool is_beside = survey.has(beside);
      const std::string end = '/' + name;
      for (const std::string& other : survey.files) {
        const bool fits = is_beside ? other == beside : other == name || other.ends_with(end);
        if (fits && files.insert(other).second) pending.push_back(other);
      }
    }
  }
}

/// The suite, with `{target}` for the program's name, so that programs which are alike can share it.
std::optional<Proposal> suite_for_program(const Survey& survey, const Makefile& makefile,
                                          const std::string& target) {
  static const RE2 main_function(R"(\bint\s+main\s*\()");
  Makefile::Inputs inputs = makefile.inputs_of(target);
  if (std::ranges::none_of(inputs.files, [](const std::string& file) { return file.ends_with(".cu"); }))
    return std::nullopt;
  std::vector<std::string> mains;
  for (const std::string& file : inputs.files) {
    std::string code = clean_text(survey.text_of(file));
    if (RE2::PartialMatch(code, main_function)) mains.push_back(std::move(code));
  }
  if (mains.size() != 1 || harness_in_source(mains.front()) ||
      needs_more_than_a_command(survey, mains.front()))
    return std::nullopt;
  const auto pattern = pattern_for_printf_calls(mains.front());
  if (!pattern) return std::nullopt;

  // Few such Makefiles list their headers, so without -B a changed header would not be measured.
  Proposal proposal{.tool = Tool::pattern,
                    .name = "{target}",
                    .build = makefile.make_command() + " -B {target}",
                    .run = command_in(makefile.folder(), "./{target}"),
                    .pattern = *pattern};
  if (!inputs.is_complete) return proposal;
  add_included_files(survey, inputs.files);
  inputs.files.insert(makefile.files().begin(), makefile.files().end());
  if (inputs.files.erase((makefile.folder() / (target + ".cu")).string()) > 0)
    proposal.paths.push_back(makefile.folder() / "{target}.cu");
  proposal.paths.insert(proposal.paths.end(), inputs.files.begin(), inputs.files.end());
  return proposal;
}

}  // namespace

std::vector<Proposal> discover_make_programs(const Survey& survey) {
  std::vector<Proposal> proposals;
  if (survey.files_named("*.cu").empty()) return proposals;
  for (const Makefile& makefile : makefiles_in(survey)) {
    for (const std::string& target : makefile.file_targets()) {
      const auto suite = is_program_target(target) && makefile.builds_directly(target)
                             ? suite_for_program(survey, makefile, target)
                             : std::nullopt;
      if (!suite) continue;
      auto alike = std::ranges::find_if(proposals, [&](const Proposal& other) {
        return other.build == suite->build && other.pattern == suite->pattern && other.paths == suite->paths;
      });
      if (alike == proposals.end()) alike = proposals.insert(alike, *suite);
      alike->each.push_back(target);
      alike->found = fmt::format("Found {} that Make builds{}, with printed times.",
                                 counted(alike->each.size(), "CUDA program"),
                                 makefile.folder().empty() ? "" : " in " + makefile.folder().string());
    }
  }
  return proposals;
}

}  // namespace benchgate
