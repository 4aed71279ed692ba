#pragma once

#include "measure/explain/measured_suite.hpp"

namespace benchgate {

/// Lists the kernels that changed, with whether any benchmark launches them. The report must have its machine
/// code already. A kernel that a suite without a survey may launch is left out.
void list_changed_kernels(std::span<const MeasuredSuite> suites, Report& report);

}  // namespace benchgate
