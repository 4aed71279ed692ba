#include "measure/plan/project_files.hpp"

#include <fmt/format.h>

#include "core/config/project_config.hpp"
#include "core/util/error.hpp"
#include "core/util/glob.hpp"
#include "core/util/limits.hpp"
#include "core/util/text.hpp"

namespace benchgate {

std::string project_file_in(const std::string& folder) {
  return fs::path(folder) / project_file;
}

std::string current_folder_in(const Git& repository) {
  const fs::path folder = fs::current_path().lexically_relative(repository.folder());
  return folder == "." || is_within(folder, "..") ? "" : folder.string();
}

std::optional<std::string> nearest_folder(const std::string& folder,
                                          const std::function<bool(const std::string&)>& is_wanted) {
  if (is_wanted(folder)) return folder;
  return folder.empty() ? std::nullopt : nearest_folder(fs::path(folder).parent_path(), is_wanted);
}

std::optional<std::string> working_project_folder(const Git& repository, const std::string& folder) {
  return nearest_folder(
      folder, [&](const std::string& one) { return fs::exists(repository.folder() / project_file_in(one)); });
}

Project project_in(const std::string& folder, const std::string& text, const std::string& name) {
  if (text.size() > limits::config_file_bytes) throw InputError(name + ": larger than the limit of 1 MiB");
  Project project = parse_project(text, name);
  if (folder.empty()) return project;
  for (Suite& suite : project.suites) {
    for (auto* patterns : {&suite.paths, &suite.definition, &suite.binaries, &suite.check_files}) {
      // One that starts with a slash replaces the folder, and so starts at the top.
      for (std::string& pattern : *patterns) {
        pattern = (fs::path(escape_glob(folder)) / pattern).lexically_normal();
        if (pattern == ".") pattern = "**";
      }
    }
  }
  return project;
}

std::optional<Project> project_at(const Git& repository, const std::string& commit,
                                  const std::string& folder) {
  const std::string path = project_file_in(folder);
  const auto text = repository.file_at(commit, path);
  if (!text) return std::nullopt;
  return project_in(folder, *text, fmt::format("{}:{}", short_commit(commit), printable(path)));
}

std::optional<Project> working_project(const Git& repository, const std::string& folder) {
  const std::string path = project_file_in(folder);
  if (fs::exists(repository.folder() / path))
    return project_in(folder, read_file(repository.folder() / path, limits::config_file_bytes),
                      printable(path));
  const bool is_left_out = repository.run({"ls-files", "-t", "--", ":(literal)" + path}).starts_with('S');
  if (!is_left_out) return std::nullopt;
  return project_in(folder, repository.run({"cat-file", "blob", ":0:" + path}), printable(path));
}

std::string missing_project_advice(const Git& repository) {
  const auto files = repository.query({"ls-files", "-z", "--cached", "--others", "--exclude-standard", "--",
                                       fmt::format("*/{}", project_file)});
  std::vector<std::string> folders;
  for (const fs::path file : split(files.value_or(""), '\0'))
    folders.push_back(printable(file.parent_path().string()));
  if (folders.empty()) return "write one with: benchgate init";
  return fmt::format("run benchgate in a folder that has one ({}), or write one with: benchgate init",
                     abbreviate(fmt::to_string(fmt::join(folders, ", ")), 500));
}

}  // namespace benchgate
