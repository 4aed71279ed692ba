#include "measure/machine_code/binaries.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "core/util/glob.hpp"
#include "core/util/shell_words.hpp"
#include "core/util/text.hpp"
#include "measure/machine_code/dump_text.hpp"

namespace benchgate::machine_code {
namespace {

constexpr std::array locate_script{
#include "locate.inc"
};

/// With those inside `$(...)`, which can name programs too.
ShellWords all_words(std::string_view command) {
  ShellWords words;
  for (const ShellWords& program : split_programs(replace_all(std::string(command), "$(", " (")))
    words.insert(words.end(), program.begin(), program.end());
  return words;
}

/// What a command shows of the programs that it starts.
struct CommandClues {
  std::vector<std::string> paths;
  std::vector<std::string> patterns;
  std::string library_path = "/nonexistent";

  explicit CommandClues(std::string_view command) {
    fs::path folder = ".";
    const auto placed = [&](const std::string& path) { return folder / replace_all(path, "$PWD", "."); };
    bool follows_cd = false;
    for (const ShellWord& one : all_words(command)) {
      const std::string& word = one.text;
      if (std::exchange(follows_cd, word == "cd")) {
        folder = placed(word);
      } else if (word.starts_with("LD_LIBRARY_PATH=")) {
        for (const std::string& part : split(after(word, "="), ':'))
          library_path += ':' + placed(part).string();
      } else if (one.has_wildcard && word.find('/') != std::string::npos) {
        if (!word.starts_with('-')) patterns.push_back(placed(word).lexically_normal());
      } else {
        paths.push_back(placed(word));
      }
    }
  }
};

struct Located {
  std::set<std::string> programs;
  std::set<std::string> libraries;
  std::string root;

  void add(const RunScript& run, const std::string& library_path, const std::vector<std::string>& paths,
           bool only_programs) {
    // A command line has a limited length.
    constexpr std::size_t batch_bytes = 64'000;
    for (auto next = paths.begin(); next != paths.end();) {
      std::vector<std::string> arguments{library_path};
      for (std::size_t bytes = 0; next != paths.end() && bytes < batch_bytes; bytes += next++->size() + 4)
        arguments.push_back(fs::path(".") / *next);
      const std::string output = run(with_arguments(locate_script[0], arguments)).output;
      for (std::string_view line : lines_of(output)) {
        if (skip_prefix(line, "root ") && root.empty())
          root = std::string(line) + '/';
        else if (skip_prefix(line, "library "))
          libraries.emplace(line);
        else if (skip_prefix(line, "program ") || (!only_programs && skip_prefix(line, "file ")))
          programs.emplace(line);
      }
    }
  }
};

Located locate(const RunScript& run, const BinarySearch& search, std::set<std::string>& matched_patterns) {
  CommandClues clues(search.command);
  std::vector<std::string> files = search.files;
  if (!search.patterns.empty() || !clues.patterns.empty()) {
    const std::string listing = run("find . -name .git -prune -o ! -type d -print0").output;
    for (const std::string& entry : split(listing, '\0')) {
      const std::string path(after(entry, "./"));
      const auto matches = [&](const std::string& pattern) { return path_matches(pattern, path); };
      if (std::ranges::any_of(clues.patterns, matches)) clues.paths.push_back(path);
      if (std::ranges::any_of(search.patterns, matches)) files.push_back(path);
      std::ranges::copy_if(search.patterns, std::inserter(matched_patterns, matched_patterns.end()), matches);
    }
  }
  Located located;
  located.add(run, clues.library_path, clues.paths, true);
  located.add(run, clues.library_path, files, false);
  return located;
}

bool is_system_library(std::string_view path) {
  // ROCm's folder has its version in its name.
  constexpr std::array prefixes{"/usr/", "/lib/", "/lib32/", "/lib64/", "/opt/rocm"};
  return std::ranges::any_of(prefixes, [&](const char* prefix) { return path.starts_with(prefix); });
}

}  // namespace

Binaries find_binaries(const Sides<RunScript>& run, const Sides<BinarySearch>& searches, Scope scope) {
  std::set<std::string> matched;
  const Sides<Located> located{locate(run.previous, searches.previous, matched),
                               locate(run.current, searches.current, matched)};
  Binaries binaries;
  for (const Side side : both_sides) {
    const Located& own = located[side];
    const Located& other = side == Side::previous ? located.current : located.previous;
    const auto add = [&](std::string_view path, bool counts_outside) {
      const bool is_inside = !own.root.empty() && skip_prefix(path, own.root);
      if (scope == Scope::checkout ? is_inside : counts_outside) binaries.files[side].emplace(path);
    };
    for (const std::string& path : own.programs) add(path, true);
    for (const std::string& path : own.libraries)
      add(path, !is_system_library(path) && !other.libraries.contains(path));
    for (const std::string& pattern : searches[side].patterns) {
      if (matched.insert(pattern).second) binaries.unmatched_patterns.push_back(pattern);
    }
  }
  return binaries;
}

}  // namespace benchgate::machine_code
