#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/model/job.hpp"
#include "core/system/files.hpp"
#include "http/address.hpp"
#include "reporting/forge/connection.hpp"

namespace benchgate {

struct ForgeSettings {
  ForgeAccess access;

  /// Empty when the server only polls.
  std::string webhook_secret;
  Seconds poll_interval{};
};

struct RepositorySettings {
  std::string name;
  std::string clone_url;
  bool is_public = false;
  bool run_drafts = false;
  /// Patterns for submodules outside its own forge and owner.
  std::vector<std::string> submodule_urls;
  std::vector<std::string> testbeds;
};

struct SlurmSettings {
  std::string partition;
  std::string gres;
  std::vector<std::string> options;
  int max_jobs = 4;
  /// In Slurm's own queue.
  Seconds max_wait = std::chrono::hours(24);
};

struct TestbedSettings {
  std::string name;
  std::vector<int> gpus;
  std::optional<Vendor> vendor;
  Environment environment;
  std::vector<std::string> mounts;
  std::optional<SlurmSettings> slurm;
};

/// A place for one job at a time: a GPU, or one of a cluster's allocations.
struct Slot {
  std::string name;
  const TestbedSettings* testbed = nullptr;
  std::optional<int> gpu;
};

/// How the server was started: from a server.toml, or with --repo or --database.
struct Settings {
  http::Address listen;
  /// Where people reach the dashboard; empty if that is not known.
  std::string public_url;
  /// Empty when there is only a database to read.
  fs::path data_folder;
  fs::path database;
  /// Without a forge, reading needs no token, and only this machine may connect.
  std::optional<ForgeSettings> forge;
  std::vector<RepositorySettings> repositories;
  std::vector<TestbedSettings> testbeds;
  Seconds job_timeout = JobSpec{}.timeout;
  std::uint64_t disk_budget = 50'000'000'000;
  /// How long runs keep their samples, diffs and logs.
  std::optional<Seconds> prune_after;
  /// For the repositories' own code; a fork's always needs the sandbox.
  SandboxMode sandbox = SandboxMode::off;
  bool fork_network = false;
  /// What no sandbox may show.
  std::vector<std::string> secret_paths;

  const RepositorySettings* find_repository(const std::string& name) const;
  std::vector<Slot> slots() const;

  bool has_local_testbed() const;

  /// How long to wait after so many failures.
  Seconds back_off(int failures) const { return (forge ? forge->access : ForgeAccess{}).back_off(failures); }

  std::string job_page(const std::string& repository, std::int64_t job) const {
    return public_url.empty() ? "" : public_url + "/#/" + repository + "/jobs/" + std::to_string(job);
  }

  fs::path mirror_folder(const std::string& repository) const;
  fs::path job_folder(std::int64_t job) const { return data_folder / "jobs" / std::to_string(job); }
};

// All throw InputError.
Settings settings_from_file(const fs::path& file);
Settings settings_for_repository(const fs::path& path, const fs::path& data_folder);
Settings settings_for_database(const fs::path& file);

inline constexpr const char* database_name = "benchgate.db";

}  // namespace benchgate
