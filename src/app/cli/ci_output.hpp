#pragma once

#include "app/ci_job/credentials.hpp"
#include "app/ci_job/publisher.hpp"
#include "app/cli/history_place.hpp"
#include "app/cli/options.hpp"

namespace benchgate::cli {

/// What `ci` and `publish` do with a report.
class CiOutput {
 public:
  explicit CiOutput(CLI::App& command);

  /// The job's event, as the options and the forge amend it.
  CiEvent event(const std::optional<Git>& git, const Credentials& credentials) const;

  /// Gives the job the past of its single-pass suites, from the place where results are kept.
  void add_histories(JobSpec& job, const CiEvent& event, const Credentials& credentials) const;

  /// Applies an accepting label, prints, publishes and stores. Returns the exit code. `parts` are what is
  /// stored.
  int finish(Report report, std::vector<Report> parts, const std::string& testbed, const CiEvent& event,
             const Credentials& credentials) const;

 private:
  void store(std::vector<Report> parts, const CiEvent& event, const Credentials& credentials) const;

  OutputOptions output_;
  HistoryPlace place_;
  int pull_request_ = 0;
  std::string label_;
  bool no_comment_ = false;
};

}  // namespace benchgate::cli
