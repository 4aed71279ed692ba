#pragma once

#include <stdexcept>
#include <string>

#include "core/system/git.hpp"
#include "reporting/forge/github.hpp"
#include "settings/settings.hpp"

namespace benchgate {

/// A remote could not be read, which may pass.
class FetchFailure : public std::runtime_error {
 public:
  FetchFailure(const std::string& message, bool absent) : std::runtime_error(message), is_absent(absent) {}

  /// It answered, and does not have what was asked for.
  bool is_absent;
};

/// The server's bare copy of a remote. Workers may share one.
class Mirror {
 public:
  /// With `github`, the repository's token goes with requests to the forge. No build or job inherits it.
  Mirror(const Settings& settings, const RepositorySettings& repository, GitHub* github);

  /// The copy of one of its submodules.
  Mirror for_submodule(const std::string& url, bool with_token) const;

  const Git& git() const { return git_; }
  const std::string& url() const { return url_; }

  // These throw FetchFailure.
  void fetch_branches() const;
  /// For one that may be on no branch.
  void fetch_commit(const std::string& commit, std::int64_t pull_request = 0) const;
  /// What a build of the commit needs besides: the tags for `git describe`, and its Git LFS files.
  void fetch_tags() const;
  void fetch_large_files(const std::string& commit) const;
  /// The output of git ls-remote.
  std::string list_remote(const std::string& pattern) const;

  /// Throws if there is no such branch.
  std::string tip_of(const std::string& branch) const;

 private:
  /// A fetch that was cut off can leave a commit without its files.
  bool has_whole(const std::string& commit) const;
  std::string contact(std::vector<std::string> arguments) const;
  void fetch(std::vector<std::string> options, const std::string& refspec) const;

  const Settings& settings_;
  std::string repository_;
  GitHub* github_;
  std::string url_;
  Git git_;
  bool is_submodule_ = false;
};

}  // namespace benchgate
