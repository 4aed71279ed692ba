#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "model/commit.hpp"
#include "store/database.hpp"

namespace benchgate::store {

struct Repository {
  Id id = 0;
  /// "owner/name". Case does not matter, as on a forge.
  std::string name;
  std::string default_branch;
  /// The default branch's latest commit, as last seen.
  std::string tip;
};

Repository ensure_repository(Database& database, const std::string& name);
std::optional<Repository> find_repository(const Database& database, const std::string& name);
std::vector<Repository> list_repositories(const Database& database);

void add_commits(Database& database, Id repository, std::span<const Commit> commits);

/// `line` is the default branch's newest first-parent commits, tip first. Commits that a force push
/// removed leave the mainline, and keep their results.
void set_mainline(Database& database, Id repository, const std::string& branch, std::span<const Commit> line);

}  // namespace benchgate::store
