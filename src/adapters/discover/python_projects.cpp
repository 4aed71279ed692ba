#include "adapters/discover/python_projects.hpp"

#include <algorithm>

#include <fmt/format.h>
#include <re2/re2.h>

namespace benchgate {
namespace {

fs::path path_from(const fs::path& start, const fs::path& target) {
  const fs::path path = target.lexically_relative(start);
  return path == "." ? "" : path;
}

}  // namespace

PythonProjects::PythonProjects(const Survey& survey) : surveyed_(survey.folder) {
  static const RE2 top_module(R"((?:(?:src|python|lib)/)?(\w+)/__init__\.py|src/(\w+)(?:/.*)?\.py)");
  static const RE2 import(R"((?m)^[ \t]*(?:import|from)[ \t]+(\w+))");
  const Survey& whole = survey.whole();
  std::set<fs::path> folders{"", surveyed_};
  for (const char* name : {"pyproject.toml", "setup.py", "setup.cfg"}) {
    for (const fs::path& file : whole.files_named(name)) {
      if (is_python_project(whole, file.parent_path())) folders.insert(file.parent_path());
    }
  }
  for (const fs::path& folder : folders) members_[folder].layout = python_layout(whole.within(folder));
  if (members_.size() == 1) return;
  for (const fs::path& file : whole.files_named("*.py")) {
    const fs::path folder = owner_of(file);
    Member& member = members_.at(folder);
    if (std::string package, module;
        RE2::FullMatch(path_from(folder, file).string(), top_module, &package, &module))
      member.provided.insert(package + module);
    const std::string text = whole.text_of(file);
    re2::StringPiece rest(text);
    for (std::string name; RE2::FindAndConsume(&rest, import, &name);) member.imported.insert(name);
  }
}

fs::path PythonProjects::owner_of(const fs::path& path) const {
  fs::path folder = path.parent_path();
  while (!members_.contains(folder)) folder = folder.parent_path();
  return folder;
}

fs::path PythonProjects::folder_of(const fs::path& file) const {
  return path_from(surveyed_, owner_of(surveyed_ / file));
}

std::vector<fs::path> PythonProjects::needed_by(const fs::path& project) const {
  std::vector<fs::path> needed{project};
  // Many projects have a package named `tests`, and each means its own.
  std::set<std::string> provided = members_.at(project).provided;
  for (std::size_t i = 0; i < needed.size(); ++i) {
    const std::set<std::string>& imported = members_.at(needed[i]).imported;
    for (const auto& [folder, member] : members_) {
      const auto is_missing = [&](const std::string& name) {
        return imported.contains(name) && !provided.contains(name);
      };
      if (std::ranges::none_of(member.provided, is_missing)) continue;
      needed.push_back(folder);
      provided.insert(member.provided.begin(), member.provided.end());
    }
  }
  if (std::ranges::count(needed, fs::path()) == 0) needed.emplace_back();
  return needed;
}

PythonLayout PythonProjects::layout_of(const fs::path& folder) const {
  const fs::path project = folder.empty() ? surveyed_ : surveyed_ / folder;
  PythonLayout layout{.is_installed = members_.at(project).layout.is_installed};
  std::vector<std::string> builds;
  for (const fs::path& needed : needed_by(project)) {
    const PythonLayout& own = members_.at(needed).layout;
    for (const std::string& inner : own.folders) {
      const std::string path = path_from(project, inner.empty() ? needed : needed / inner);
      if (std::ranges::count(layout.folders, path) == 0) layout.folders.push_back(path);
    }
    if (own.build.empty()) continue;
    const fs::path place = path_from(surveyed_, needed);
    // What a project imports is built before it.
    builds.insert(builds.begin(), place.empty() ? own.build : '(' + command_in(place, own.build) + ')');
  }
  layout.build = fmt::to_string(fmt::join(builds, " && "));
  return layout;
}

}  // namespace benchgate
