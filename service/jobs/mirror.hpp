#pragma once

#include <optional>
#include <string>

#include "settings/settings.hpp"
#include "system/git.hpp"

namespace benchgate {

/// The server's bare copy of a repository. Failures throw std::runtime_error.
class Mirror {
 public:
  Mirror(const Settings& settings, const RepositorySettings& repository);

  const Git& git() const { return git_; }

  void fetch_branches() const;

  /// For a head that is on no branch any more.
  void fetch_pull_request(std::int64_t number) const;

  /// Throws if there is no such branch.
  std::string tip_of(const std::string& branch) const;

 private:
  void fetch(const std::string& refspec) const;

  std::string url_;
  Git git_;
  /// The same repository, with the forge's token in git's environment, which no build or job inherits.
  Git fetcher_;
};

}  // namespace benchgate
