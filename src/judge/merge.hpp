#pragma once

#include <vector>

#include "model/report.hpp"

namespace benchgate {

/// One report from several on the same commits, gated again. A shard that is missing is an error in it.
/// Throws InputError for reports that do not belong together.
Report merge_reports(std::vector<Report> parts);

/// Lets a regression pass, unless something could not be measured as well. Returns whether it did.
bool accept_regression(Report& report, const std::string& reason);

}  // namespace benchgate
