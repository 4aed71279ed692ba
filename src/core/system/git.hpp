#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "core/model/commit.hpp"
#include "core/system/files.hpp"

namespace benchgate {

struct Completion;

struct Branch {
  std::string name;
  std::string commit;
  std::int64_t committed_at = 0;
};

/// A git repository, bare or not. Failures of git itself throw std::runtime_error.
/// Only resolve() takes a revision as a user wrote it; the rest take full commit ids.
class Git {
 public:
  explicit Git(fs::path folder, std::map<std::string, std::string> environment = {});

  /// The repository that holds `folder`. Throws InputError if there is none.
  static Git containing(const fs::path& folder);

  const fs::path& folder() const { return folder_; }

  /// Runs git here and returns its output, without the last newline.
  std::string run(std::vector<std::string> arguments) const;

  /// The same, but nothing if git fails.
  std::optional<std::string> query(std::vector<std::string> arguments) const;

  std::optional<std::string> resolve(const std::string& revision) const;
  std::optional<std::string> merge_base(const std::string& a, const std::string& b) const;
  /// Works in a shallow clone too, where git otherwise hides the oldest commit's parents.
  std::optional<std::string> first_parent(const std::string& commit) const;
  bool is_shallow() const;
  std::string tree_of(const std::string& commit) const;
  /// Follows a link within the commit.
  std::optional<std::string> file_at(const std::string& commit, const std::string& path) const;
  /// Every byte of a file, by its object id.
  std::string blob(const std::string& id) const;

  /// The name that a remote gives its default branch, or else a usual one, or else the only branch that there
  /// is.
  std::optional<std::string> known_default_branch() const;
  /// That, or else the current branch.
  std::string default_branch() const;
  /// The commits of the local branch of that name, and of each remote's.
  std::vector<std::string> tips_of(const std::string& branch) const;
  /// Whether it fetches only some of its remote's branches.
  bool is_single_branch() const;
  /// With `origin` first.
  std::vector<std::string> remotes() const;
  std::vector<Branch> branches() const;
  std::optional<std::string> origin_url() const;

  /// `tip` and up to `most - 1` of its first-parent ancestors, newest first.
  std::vector<Commit> first_parent_line(const std::string& tip, std::size_t most) const;

  /// Between a commit and the working tree, untracked files and those in submodules included.
  std::vector<std::string> files_changed_since(const std::string& commit) const;
  /// Tracked files, and untracked ones that are not ignored.
  std::vector<std::string> working_files() const;
  /// Submodule commits by path.
  std::map<std::string, std::string> submodules_at(const std::string& commit) const;

 private:
  Completion attempt(std::vector<std::string> arguments) const;

  fs::path folder_;
  std::map<std::string, std::string> environment_;
};

}  // namespace benchgate
