#pragma once

#include <string>

#include "model/report.hpp"

namespace benchgate {

/// A lasting change in one benchmark's history.
struct Change {
  BenchmarkId id;
  /// Regressed or improved.
  Verdict verdict = Verdict::regressed;
  /// A creep over the whole range, and not a step.
  bool gradual = false;
  /// The last commit measured at the old level, and the first at the new one.
  Sides<std::string> commit;
  /// The place of the later commit in the history.
  std::size_t position = 0;
  std::string unit;
  Sides<double> level;
};

/// The device, its driver or the toolkit changed between two measured commits.
struct TestbedChange {
  Sides<std::string> commit;

  bool operator==(const TestbedChange&) const = default;
};

}  // namespace benchgate
