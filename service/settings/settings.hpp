#pragma once

#include <optional>
#include <string>
#include <vector>

#include "http/address.hpp"
#include "model/job.hpp"
#include "system/files.hpp"

namespace benchgate {

struct ForgeSettings {
  std::string api_url;
  /// Where the forge serves repositories; only clone URLs there get the token.
  std::string web_url;
  std::string token;
  std::string webhook_secret;
};

struct RepositorySettings {
  std::string name;
  std::string clone_url;
  bool is_public = false;
};

struct TestbedSettings {
  std::string name;
  std::optional<int> gpu;
  Environment environment;
};

/// How the server was started: from a server.toml, or with --repo or --database.
struct Settings {
  http::Address listen;
  /// Empty when there is only a database to read.
  fs::path data_folder;
  fs::path database;
  /// Without a forge, reading needs no token, and only this machine may connect.
  std::optional<ForgeSettings> forge;
  std::vector<RepositorySettings> repositories;
  TestbedSettings testbed;
  Seconds job_timeout = JobSpec{}.timeout;

  const RepositorySettings* find_repository(const std::string& name) const;
};

// All throw InputError.
Settings settings_from_file(const fs::path& file);
Settings settings_for_repository(const fs::path& path, const fs::path& data_folder);
Settings settings_for_database(const fs::path& file);

}  // namespace benchgate
