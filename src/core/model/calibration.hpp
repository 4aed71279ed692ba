#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/model/report.hpp"

namespace benchgate {

/// How small a change one benchmark can show on one machine.
struct Sensitivity {
  BenchmarkId id;
  Metric metric;
  std::optional<double> value;
  /// How much current ÷ previous varies from round to round.
  std::optional<double> noise;
  /// The smallest change that nine comparisons in ten would tell from noise, whatever the threshold.
  std::optional<double> smallest_change;
  double threshold = 0;
  bool too_noisy = true;
  /// Why there are no figures.
  std::string note;
};

struct Calibration {
  Testbed testbed;
  Revision revision;
  std::size_t rounds = 0;
  std::vector<Sensitivity> benchmarks;
};

/// A benchmark that can miss a change this large, and twice its threshold, is too noisy to gate on.
inline constexpr double too_noisy_change = 0.10;

}  // namespace benchgate
