#pragma once

#include <functional>
#include <string>
#include <vector>

#include "core/model/project.hpp"
#include "core/system/files.hpp"

// Finds a repository's benchmarks, for `benchgate init`.

namespace benchgate {

/// A `[[suite]]` to write.
struct Proposal {
  /// What was found, for a comment and for the user.
  std::string found;
  Tool tool = Tool::googlecpp;
  std::string name;
  std::vector<std::string> each;
  std::string prepare;
  std::string build;
  std::string run;
  std::string pattern;
  std::vector<std::string> paths;
  std::vector<std::string> timers;
  When when = When::always;
};

struct Survey {
  fs::path root;
  /// Relative to the root. Ignored files, and those of submodules, are left out.
  std::vector<std::string> files;
  std::vector<std::string> cmake_options;
  std::function<void(const std::string&)> progress;
  /// Takes a sentence about something that was left out, or that needs care.
  std::function<void(const std::string&)> remark;
  /// Where the root lies in the repository; empty for the top.
  fs::path folder;
  /// The survey of the whole repository, if this one is of a part.
  const Survey* outer = nullptr;

  const Survey& whole() const { return outer != nullptr ? *outer : *this; }

  /// The survey of one of the root's folders, which refers to this one.
  Survey within(const fs::path& inner) const;
  /// The project's own whose last component matches the pattern, the shallowest first.
  std::vector<fs::path> files_named(std::string_view pattern) const;
  bool has(const fs::path& file) const;
  /// Empty for what is not a readable source file.
  std::string text_of(const fs::path& file) const;
};

/// Not `build`, where the user's own CMake cache, which cannot move, may lie without being ignored.
inline constexpr const char* proposed_build_folder = "build-benchgate";

/// Whether the folder has a benchgate.toml, or a file that makes it a project of Python, CMake, Cargo, Go or
/// Julia.
bool is_project_root(const fs::path& folder);

/// Whether a file, relative to the root, lies in a folder for other people's code.
bool is_vendored(const fs::path& file);

/// One word for sh, quoted only if it must be, since people will read and edit these commands.
std::string shell_word(const std::string& text);

/// Runs `command` in a folder of the repository.
std::string command_in(const fs::path& folder, const std::string& command);

// Each throws InputError if it sees benchmarks, but the project's own tool cannot list them.
std::vector<Proposal> discover_cmake(const Survey& survey);
std::vector<Proposal> discover_make_programs(const Survey& survey);
std::vector<Proposal> discover_julia(const Survey& survey);
std::vector<Proposal> discover_cargo(const Survey& survey);
std::vector<Proposal> discover_go(const Survey& survey);
std::vector<Proposal> discover_python(const Survey& survey);

/// For the CMake project at the root.
std::string cmake_configure_command(const Survey& survey);
std::string cmake_build_command();

/// For a project that has GPU code, a command that may run it, or the pattern of one.
std::optional<std::string> example_gpu_command(const Survey& survey);
/// A suite with tool = "trace".
Proposal traced_program(const Survey& survey, const std::string& command);

/// The text of a benchgate.toml. The remarks become comments.
std::string proposed_config(const std::vector<Proposal>& proposals, const std::vector<std::string>& remarks);

}  // namespace benchgate
