#pragma once

#include <string>
#include <vector>

#include "core/model/finding.hpp"
#include "core/model/job.hpp"
#include "core/model/project.hpp"
#include "core/system/git.hpp"
#include "measure/workspace/user_checkouts.hpp"

namespace benchgate {

/// Whatever would lead a side's commands to the user's own checkout, so that both sides ran the same code.
class SearchPaths {
 public:
  /// `environment` is laid over this process's own. What lies below `cache` is not the user's.
  SearchPaths(const Git& checkout, fs::path cache, Environment environment);

  /// The variables that lead to the side's own files. It writes a file into `build`, the side's folder in the
  /// cache.
  Environment for_side(const fs::path& side_folder, const fs::path& build) const;

  /// The command, mended if it would drop those variables.
  std::string mended(const std::string& command, const fs::path& build) const;
  /// The text that mending puts into a command.
  static std::string addition(const fs::path& build);

  /// Throws InputError, with the path, for a suite that cannot be kept from the checkout.
  void check_commands(const Suite& suite) const;

  /// Throws InputError, with the path, if the built side lacks a folder that a search path has in the
  /// checkout.
  void check_built(const fs::path& side_folder) const;

  /// What was found, for `doctor`.
  std::vector<Finding> examine(const Project& project) const;

 private:
  struct Entry {
    std::string variable;
    /// Within the checkout.
    fs::path inner;
  };

  bool is_tracked(const fs::path& inner) const;
  bool is_ignored(const fs::path& inner) const;
  bool is_moved(const std::string& variable, const fs::path& inner) const;
  void check_manifests(const std::string& commands) const;
  /// Lines of "editable" or "copy", a tab and a path.
  std::vector<std::string> python_installs() const;

  Git checkout_;
  UserCheckouts worktrees_;
  Environment variables_;
  std::vector<Entry> moved_;
};

}  // namespace benchgate
