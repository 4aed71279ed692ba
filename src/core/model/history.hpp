#pragma once

#include <string>
#include <vector>

#include "core/model/result.hpp"
#include "core/model/sampling.hpp"

namespace benchgate {

struct Series {
  BenchmarkId id;
  Metric metric;
  /// One per commit of the history; NaN where the benchmark was not measured.
  std::vector<double> values;
  /// How each value was sampled. Empty when all had the harness's own sampling.
  std::vector<Sampling> samplings;

  Sampling sampling_at(std::size_t commit) const {
    return samplings.empty() ? Sampling::own : samplings[commit];
  }
  /// The commits whose value was sampled in another way than the value before it.
  std::vector<std::size_t> sampling_changes() const;
};

/// Results along one line of commits on one testbed, oldest first.
struct History {
  std::vector<std::string> commits;
  std::vector<Series> series;
  /// Indices of the commits at which the device, its driver, the toolkit or a library changed.
  std::vector<std::size_t> epoch_starts;
  /// What the latest commit that says so was measured on.
  Testbed testbed;
  /// The libraries' new versions in words, by the commit at which they start an epoch.
  std::map<std::string, std::string> new_libraries;

  /// Appends a commit, and starts an epoch there if its testbed has changed.
  void add_commit(const std::string& commit, const Testbed& measured_on);

  /// Where the series starts an epoch: at each change of the testbed or of its sampling, in order.
  std::vector<std::size_t> epoch_starts_of(const Series& one) const;

  /// Whether a suite's latest results were sampled in another way, so that they are no baseline.
  bool differs_in_sampling(const std::string& suite, Sampling sampling) const;

  /// Keeps the commits in [first, end).
  void keep(std::size_t first, std::size_t end);

  /// One suite's results at one commit.
  ResultSet results_at(std::size_t commit, const std::string& suite) const;
};

/// Older commits say little about today's noise.
inline constexpr std::size_t judged_history_length = 100;

}  // namespace benchgate
