#pragma once

#include <optional>
#include <string>

#include "core/model/recording.hpp"
#include "core/system/git.hpp"

namespace benchgate::cli {

/// The repository around the current folder, if there is one and git is installed.
std::optional<Git> surrounding_repository();

/// Where recorded results stand in git's history, as far as this checkout can tell.
struct Lineage {
  /// It has no report yet.
  Recording recording;
  /// The commit to compare with, if known, and then the others that may stand in for it.
  std::vector<std::string> candidates;
};

/// Without git, `commit` and `base` must be full ids. An empty `commit` is HEAD. An empty `base` is its
/// parent on the default branch, and its fork point elsewhere. Throws InputError.
Lineage trace_lineage(const std::optional<Git>& git, const std::string& commit, const std::string& base);

/// The latest commit that `head` shares with the default branch, and that branch's name.
std::optional<Revision> fork_point(const Git& repository, const std::string& head);

}  // namespace benchgate::cli
