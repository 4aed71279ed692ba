#pragma once

#include "forge/github.hpp"
#include "model/report.hpp"

namespace benchgate {

/// Statuses have no neutral state, so an incomplete report is a success with its reason, unless something
/// in it is broken.
CommitStatus status_for(const Report& report);

}  // namespace benchgate
