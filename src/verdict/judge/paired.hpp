#pragma once

#include <optional>

#include "verdict/judge/suite_noise.hpp"
#include "verdict/judge/uneven_cost.hpp"
#include "verdict/stats/sequential_test.hpp"

// The evidence of paired rounds.

namespace benchgate {

struct Look {
  /// The rounds that the row was asked to run in, including those that gave no ratio.
  int rounds = 0;
  bool is_last = false;
  /// The suite's part of the report's false-alarm rate, and how many rows share that.
  double share = 1;
  std::size_t benchmarks = 1;
  Work work = Work::unknown;
  /// How many of those rows have work that differs.
  std::size_t touched = 0;
};

/// What the rounds so far say about the rounds to come.
struct Outlook {
  stats::Estimate estimate;
  /// Without the one round that lies furthest out. Few rounds are not trimmed yet, but more would be.
  stats::Estimate outlier_free;
  /// The row's part of the false-alarm rate, for all its looks.
  double alpha = 0;
  std::optional<UnevenCost> uneven_cost;
  /// The estimate, with the noise that the rows whose work is the same share.
  std::optional<stats::Estimate> shared;
};

/// Fills in the evidence of a row that has a ratio. With fewer than two pairs of values there is no outlook.
std::optional<Outlook> weigh_rounds(Draft& draft, const Pairing& pairing, const SuiteNoise& noise,
                                    const Look& look);

}  // namespace benchgate
