#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "model/history.hpp"
#include "model/report.hpp"
#include "model/units.hpp"

namespace benchgate {

using Environment = std::map<std::string, std::string>;

/// One comparison of two revisions: all that `benchgate run` needs, and no secret.
/// The server writes it into a job folder as job.json; a local run makes it from the command line.
struct JobSpec {
  std::string repository;
  /// The previous commit is empty when the current one is the repository's first.
  Sides<Revision> revision;
  /// Measure the files in `repository` as they are, in place of the current commit.
  bool working_tree = false;
  /// The commit whose benchgate.toml chooses the suites and the rules; empty for the current side.
  std::string policy_commit;

  std::string cache_folder;
  /// Builds are shared only among jobs of equal trust. Empty for a person's own incremental builds.
  std::string trust;
  bool rebuild = false;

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

  /// The previous commit's past, for suites that get a single pass.
  History history;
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
