#pragma once

#include <string>

#include "core/model/report.hpp"

// The commands that a report offers its reader.

namespace benchgate {

/// The lines for sh that repeat the report's measurements.
std::string run_commands(const Report& report);

/// The line for sh that finds the commit behind a report's largest regressions. Empty if there are none, or
/// if its sides are not two commits.
std::string bisect_command(const Report& report);

}  // namespace benchgate
