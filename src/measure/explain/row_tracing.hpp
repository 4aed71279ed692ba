#pragma once

#include "measure/explain/measured_suite.hpp"

namespace benchgate {

const std::string& name_on(Side side, const Row& row);

/// Runs only this row, as far as the program allows. Throws InputError if it cannot.
SideOutcome run_alone(const MeasuredSuite& measured, Side side, const Row& row);

/// The same under the tracer, for one trace from each process. Throws InputError with the reason why there is
/// none.
std::vector<trace::Trace> trace_alone(const MeasuredSuite& measured, Side side, const Row& row,
                                      std::vector<Result>& results);

/// The trace of the process that did most.
TracedRow trace_row(const MeasuredSuite& measured, Side side, const Row& row);

/// It has run many times in less, so a longer run has hung.
Seconds timeout_for(const MeasuredSuite& measured);

}  // namespace benchgate
