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
  /// What the last commit was measured on, where that is known.
  Testbed testbed;

  /// Keeps the commits in [first, end).
  void keep(std::size_t first, std::size_t end);

  /// One suite's results at one commit.
  ResultSet results_at(std::size_t commit, const std::string& suite) const;
};

/// Older commits say little about today's noise.
inline constexpr std::size_t judged_history_length = 100;

}  // namespace benchgate
