#pragma once

#include <optional>
#include <string>

#include "app/cli/options.hpp"
#include "core/model/variation.hpp"
#include "core/system/git.hpp"
#include "measure/workspace/cache_cleaning.hpp"

namespace benchgate::cli {

/// The job for a person's own repository, the one around the current folder.
class LocalJob {
 public:
  explicit LocalJob(CLI::App& command);

  /// What the options said, before any revision is known.
  JobSpec& options() { return job_; }

  /// Those of `run` and `ci`: the threshold, the sandbox, the shard, and sides that were built elsewhere.
  void add_comparing_options(CLI::App& command);

  /// An empty `current` is the working tree. An empty `previous` is where it left the default branch.
  JobSpec comparing(const std::string& previous, const std::string& current) const;
  JobSpec measuring(const std::string& current) const;
  /// One revision under the first and the last of the values.
  JobSpec varying(const std::string& revision, const Variation& variation) const;
  /// For a CI job. `repository` is one that can fetch.
  JobSpec for_commits(const Sides<Revision>& revision, const std::string& policy_commit,
                      const Git& repository) const;

 private:
  JobSpec with_current(const std::string& current) const;
  void choose_config(JobSpec& job) const;

  JobSpec job_;
  std::string config_;
  bool sandboxed_ = false;
};

/// An empty folder for the logs of this run. Those of the last few runs stay beside it. It claims the
/// cache that holds them first.
fs::path fresh_log_folder(const JobSpec& job, CheckoutLife life = CheckoutLife::lasting);

}  // namespace benchgate::cli
