#pragma once

#include <functional>
#include <optional>
#include <string>

#include "core/model/project.hpp"
#include "core/system/git.hpp"

// Finds and reads a repository's benchgate.toml files. A `folder` is relative to the top, which is the empty
// one.

namespace benchgate {

/// The path of a folder's benchgate.toml.
std::string project_file_in(const std::string& folder);

/// The process's current folder. Empty too if it is not in the working tree.
std::string current_folder_in(const Git& repository);

/// The first of `folder` and those above it that `is_wanted`.
std::optional<std::string> nearest_folder(const std::string& folder,
                                          const std::function<bool(const std::string&)>& is_wanted);

/// The nearest folder in which the working tree has the file.
std::optional<std::string> working_project_folder(const Git& repository, const std::string& folder);

// Each of these throws InputError. In what they return, the patterns for paths start at the top.

/// The file of a commit, if it has one.
std::optional<Project> project_at(const Git& repository, const std::string& commit,
                                  const std::string& folder = {});
std::optional<Project> working_project(const Git& repository, const std::string& folder);
/// `name` is for messages.
Project project_in(const std::string& folder, const std::string& text, const std::string& name);

/// What to tell someone who has no file. It names the folders that have one.
std::string missing_project_advice(const Git& repository);

}  // namespace benchgate
