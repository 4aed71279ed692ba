#pragma once

#include <memory>

#include "measure/explain/measured_suite.hpp"
#include "measure/machine_code/piece_cache.hpp"
#include "measure/runner/side_runner.hpp"

namespace benchgate {

/// Gives each of the suite's rows that changed an explanation. The report must have its machine code
/// already, and gains that of the kernels which were compiled at run time. Whatever happens, a verdict
/// changes only where a trace shows that a gain does not count.
void explain_changes(Session& session, MeasuredSuite measured, const machine_code::CacheSettings& cache,
                     Report& report);

}  // namespace benchgate
