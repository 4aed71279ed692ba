#pragma once

#include <span>

#include "core/model/report.hpp"
#include "measure/trace/trace.hpp"
#include "measure/trace/work.hpp"

namespace benchgate::trace {

/// The cause to give when this activity is to blame.
Cause cause_of(const Activity& activity);

/// Whether the row is a time or a rate that changed, so that a trace could say why.
bool can_be_explained(const Row& row);

/// Finds what accounts for the row's change. It names no cause that the two traces do not bear out.
Explanation attribute_change(const Row& row, const Sides<TracedBenchmark>& sides);

/// The same for a time of a whole program. `values` are the row's in these traces.
Explanation attribute_program_change(const Row& row, const Sides<std::span<const Trace>>& traces,
                                     const Sides<double>& values);

}  // namespace benchgate::trace
