#pragma once

#include "core/model/report.hpp"
#include "measure/trace/trace.hpp"

namespace benchgate::trace {

/// One benchmark, run alone under the tracer.
struct TracedBenchmark {
  const Trace* trace = nullptr;
  /// What it reported then, in the row's unit.
  double value = 0;
};

/// The cause to give when this activity is to blame.
Cause cause_of(const Activity& activity);

/// Whether the row is a time or a rate that changed, so that a trace could say why.
bool can_be_explained(const Row& row);

/// Finds what accounts for the row's change. It names no cause that the two traces do not bear out.
Explanation attribute_change(const Row& row, const Sides<TracedBenchmark>& sides);

}  // namespace benchgate::trace
