#pragma once

#include "adapters/discover/discover.hpp"

namespace benchgate {

/// What makes a side import its own package, whatever the environment has installed.
struct PythonLayout {
  std::string build;
  /// For PYTHONPATH, relative to the root, which is the empty one.
  std::vector<std::string> folders;
  /// The build installs the package, with its metadata, into the first of the folders.
  bool is_installed = false;

  /// To stand before a command.
  std::string search_path(const std::vector<std::string>& more_folders = {}) const;
};

/// For the project at the survey's root.
PythonLayout python_layout(const Survey& survey);

/// Whether the folder has a package's metadata, and not only settings for tools.
bool is_python_project(const Survey& survey, const fs::path& folder);

/// Compiles the extensions of the setuptools project in a folder. Empty if there are none.
std::string extension_build(const Survey& survey, const fs::path& folder);

/// If one of the `distributions` is the project itself, a command that gives a side its metadata.
std::string metadata_command(const Survey& survey, const std::vector<std::string>& distributions);

}  // namespace benchgate
