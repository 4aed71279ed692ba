#pragma once

#include "core/model/report.hpp"
#include "measure/trace/profile.hpp"

// The rows of a suite with tool = "trace".

namespace benchgate::trace {

/// Each kernel's time on the GPU, the count of all launches, and the bytes copied in each direction.
ResultSet kernel_rows(const Profile& profile);

/// Why one of those rows changed.
Explanation explain_kernel_row(const Row& row, const Sides<Profile>& profiles);

}  // namespace benchgate::trace
