#include <algorithm>

#include <re2/re2.h>

#include "adapters/discover/discover.hpp"
#include "adapters/discover/python_layout.hpp"
#include "core/util/error.hpp"
#include "core/util/glob.hpp"
#include "core/util/limits.hpp"
#include "core/util/text.hpp"

namespace benchgate {

Survey Survey::within(const fs::path& inner) const {
  if (inner.empty()) return *this;
  Survey part{root / inner, {}, cmake_options, progress, remark, folder / inner, &whole()};
  const std::string prefix = inner.string() + '/';
  for (const std::string& file : files) {
    if (file.starts_with(prefix)) part.files.push_back(file.substr(prefix.size()));
  }
  return part;
}

std::vector<fs::path> Survey::files_named(std::string_view pattern) const {
  std::vector<fs::path> named;
  for (const std::string& file : files) {
    if (name_matches(pattern, fs::path(file).filename().string()) && !is_vendored(file))
      named.emplace_back(file);
  }
  std::ranges::sort(named, {}, [](const fs::path& file) {
    return std::pair(std::ranges::count(file.native(), '/'), file);
  });
  return named;
}

bool Survey::has(const fs::path& file) const {
  return std::ranges::find(files, file.string()) != files.end();
}

std::string Survey::text_of(const fs::path& file) const {
  try {
    return read_plain_file(root / file, limits::config_file_bytes);
  } catch (const InputError&) {
    return {};
  }
}

bool is_project_root(const fs::path& folder) {
  static const RE2 cmake_project(R"((?im)^\s*project\s*\()");
  static const RE2 julia_package(R"((?m)^uuid\s*=)");
  const Survey survey{folder};
  return fs::exists(folder / project_file) || fs::exists(folder / "Cargo.toml") ||
         fs::exists(folder / "go.mod") || is_python_project(survey, {}) ||
         RE2::PartialMatch(survey.text_of("CMakeLists.txt"), cmake_project) ||
         RE2::PartialMatch(survey.text_of("Project.toml"), julia_package);
}

bool is_vendored(const fs::path& file) {
  static const RE2 folder(R"((?i)(?:^|/)(?:third[-_]?party|3rdparty|extern(?:al)?|vendor|_?deps)/)");
  return RE2::PartialMatch(file.string(), folder);
}

std::string shell_word(const std::string& text) {
  const auto is_plain = [](unsigned char c) {
    return std::isalnum(c) != 0 || std::string_view("+-./:=_").find(char(c)) != std::string_view::npos;
  };
  return !text.empty() && std::ranges::all_of(text, is_plain) ? text : shell_quote(text);
}

std::string command_in(const fs::path& folder, const std::string& command) {
  return folder.empty() ? command : "cd " + shell_word("./" + folder.string()) + " && " + command;
}

}  // namespace benchgate
