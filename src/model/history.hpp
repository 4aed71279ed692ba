#pragma once

#include <string>
#include <vector>

#include "model/result.hpp"

namespace benchgate {

struct Series {
  BenchmarkId id;
  std::string unit = "ns";
  Better better = Better::lower;
  /// One per commit of the history; NaN where the benchmark was not measured.
  std::vector<double> values;
};

/// Results along one line of commits on one testbed, oldest first.
struct History {
  std::vector<std::string> commits;
  std::vector<Series> series;
  /// Indices of the commits at which the device, its driver or the toolkit changed.
  std::vector<std::size_t> epoch_starts;
  /// What the latest commit that says so was measured on.
  Testbed testbed;

  /// Appends a commit, and starts an epoch there if its testbed has changed.
  void add_commit(const std::string& commit, const Testbed& measured_on);

  /// Keeps the commits in [first, end).
  void keep(std::size_t first, std::size_t end);

  /// One suite's results at one commit.
  ResultSet results_at(std::size_t commit, const std::string& suite) const;
};

/// Older commits say little about today's noise.
inline constexpr std::size_t judged_history_length = 100;

}  // namespace benchgate
