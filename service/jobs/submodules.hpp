#pragma once

#include <map>
#include <set>
#include <string>

#include "jobs/mirror.hpp"

namespace benchgate {

/// Fetches a job's submodules, at every depth. Their URLs come from the commits, and so from anybody.
class Submodules {
 public:
  Submodules(const Settings& settings, const RepositorySettings& repository, const Mirror& mirror)
      : settings_(settings), repository_(repository), top_(mirror) {}

  /// Throws InputError for a URL that is not allowed, and FetchFailure.
  /// A fork's commit gets the token only for URLs that an earlier, trusted one had.
  void fetch(const std::string& commit, bool is_trusted);

  /// For each submodule's commit, a repository that has it.
  const std::map<std::string, std::string>& sources() const { return sources_; }

 private:
  void fetch_below(const Mirror& parent, const std::string& commit, bool is_trusted, int depth);
  Mirror mirror_for(const Mirror& parent, const std::string& path, const std::string& written_url,
                    bool is_trusted);

  const Settings& settings_;
  const RepositorySettings& repository_;
  const Mirror& top_;
  std::set<std::string> trusted_urls_;
  std::map<std::string, std::string> sources_;
};

/// With "../" resolved against the parent's, and the forge's SSH form turned into its web form. Empty if it
/// has anything that could make it mean another place than it seems to.
std::string plain_submodule_url(std::string url, std::string parent_url, const std::string& web_url);

}  // namespace benchgate
