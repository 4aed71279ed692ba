#pragma once

#include "core/model/report.hpp"
#include "measure/trace/profile.hpp"

// The rows of a suite with tool = "trace".

namespace benchgate::trace {

/// For how long the GPU was busy, and how long the work took. As details, each kernel's time, the count of
/// all launches, the bytes copied in each direction, and the peak of the memory.
ResultSet program_rows(std::span<const Trace> traces);

/// Why one of those rows changed.
Explanation explain_program_row(const Row& row, const Sides<std::span<const Trace>>& traces);

}  // namespace benchgate::trace
