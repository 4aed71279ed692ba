#pragma once

#include <optional>
#include <string>
#include <vector>

#include "reporting/store/database.hpp"

namespace benchgate::store {

struct Repository {
  Id id = 0;
  /// "owner/name". Case does not matter, as on a forge.
  std::string name;
  std::string default_branch;
  /// The default branch's latest commit, as last seen.
  std::string tip;
  /// The address and the date that an imported data.js gave.
  std::string web_url;
  std::int64_t last_update = 0;
};

Repository ensure_repository(Database& database, const std::string& name);
std::optional<Repository> find_repository(const Database& database, const std::string& name);
std::vector<Repository> list_repositories(const Database& database);

/// The name under which the repository with this id on the forge was last seen; empty if it never was.
std::string name_by_forge_id(const Database& database, std::int64_t forge_id);
void set_forge_id(Database& database, Id repository, std::int64_t forge_id);

/// Those that a server has followed on a forge, by name, each with its id there or else zero.
std::vector<std::pair<std::string, std::int64_t>> followed_repositories(const Database& database);
void rename_repository(Database& database, const std::string& from, const std::string& to);

void set_web_url(Database& database, Id repository, const std::string& url, std::int64_t last_update);

Id ensure_testbed(Database& database, Id repository, const std::string& name);

}  // namespace benchgate::store
