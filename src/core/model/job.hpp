#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/model/history.hpp"
#include "core/model/report.hpp"
#include "core/util/units.hpp"

namespace benchgate {

using Environment = std::map<std::string, std::string>;

enum class Vendor { nvidia, amd };
constexpr auto names_of(Vendor /*tag*/) {
  return std::to_array<std::string_view>({"nvidia", "amd"});
}

enum class SandboxMode { off, required };
constexpr auto names_of(SandboxMode /*tag*/) {
  return std::to_array<std::string_view>({"off", "required"});
}

struct SandboxSpec {
  SandboxMode mode = SandboxMode::off;
  /// Folders to show read-only, besides the system's.
  std::vector<std::string> mounts;
  /// Files and folders that no mount may reveal.
  std::vector<std::string> hidden;
  bool prepare_has_network = true;
  /// Whose GPU to show, on a machine with both.
  std::optional<Vendor> vendor;
  /// It is a server's own code, which its operator may choose to run unconfined.
  bool may_be_turned_off = false;
};

/// `in_place` keeps a folder for each side, and updates it. `shared` makes a clean build of each tree.
enum class WorkspaceKind { in_place, shared };

struct ConfigFile {
  /// For messages.
  std::string name;
  std::string text;
  /// The change adds it, so it sets no rules, and the previous side need not work with it.
  bool is_new = false;
};

/// One comparison of two revisions: all that `benchgate run` needs, and no secret.
/// The server writes it into a job folder as job.json; a local run makes it from the command line.
struct JobSpec {
  std::string repository;
  /// Within it, the folder that has benchgate.toml, and in which commands start; empty for the top.
  std::string project_folder;
  /// The previous commit is empty when the current one is the repository's first.
  Sides<Revision> revision;
  /// benchgate chose the previous commit, so an ancestor may stand in for it where it does not work.
  bool may_fall_back = false;
  /// Measure the files in `repository` as they are, in place of the current commit.
  bool working_tree = false;
  /// The commit whose benchgate.toml chooses the suites and the rules; empty for the current side.
  std::string policy_commit;
  /// Takes the place of every commit's benchgate.toml.
  std::optional<ConfigFile> config;
  /// Where shared definitions come from; empty for the current side.
  std::string definition_commit;

  std::string cache_folder;
  /// A job folder has no field for this, since the server always shares its builds.
  WorkspaceKind workspace = WorkspaceKind::shared;
  /// Builds are shared only among jobs of equal trust.
  Sides<std::string> trust;
  /// Whether the current side's `{cache}` becomes the lasting one. Builds in place use that directly.
  bool keeps_downloads = false;
  /// Which of a server's workers runs it. Each has its own builds, since two jobs cannot run in one checkout.
  std::string slot;
  /// For a side that was built elsewhere, its folder. A job folder has no field for this, nor for the shard.
  Sides<std::string> built_folder;
  Shard shard;
  bool rebuild = false;
  /// For each submodule's commit, a repository that has it.
  std::map<std::string, std::string> submodules;
  SandboxSpec sandbox;

  std::string testbed;
  std::optional<int> gpu;
  Environment environment;
  Seconds timeout = std::chrono::minutes(180);

  /// Name patterns; empty for the default choice.
  std::vector<std::string> suites;
  std::vector<std::string> filters;
  std::optional<double> threshold;
  std::optional<Seconds> budget;
  std::optional<int> max_rounds;
  /// Measure even a single-pass suite in pairs, as a step of a bisect must.
  bool always_paired = false;

  /// The previous commit's past, for each suite that gets a single pass.
  std::map<std::string, History> histories;
  /// What only the server knows, for the report.
  std::vector<std::string> notes;

  /// The two sides have the same files, and differ in a variable.
  bool varies() const { return !revision.current.setting.empty(); }

  bool uses_working_tree(Side side) const { return working_tree && (side == Side::current || varies()); }

  RunArguments arguments() const {
    return {suites,
            filters,
            config ? config->name : "",
            threshold,
            budget ? std::optional(budget->count()) : std::nullopt,
            max_rounds,
            project_folder};
  }
};

std::string job_to_json(const JobSpec& job);

/// Throws InputError.
JobSpec job_from_json(std::string_view text);

/// The contents of a job folder.
namespace job_files {
inline constexpr const char* spec = "job.json";
inline constexpr const char* progress = "progress.log";
inline constexpr const char* logs = "logs";
inline constexpr const char* report = "report.json";
}  // namespace job_files

}  // namespace benchgate
