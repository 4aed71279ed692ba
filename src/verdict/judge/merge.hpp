#pragma once

#include <vector>

#include "core/model/report.hpp"

namespace benchgate {

/// One report from several on the same commits, gated again. A shard that is missing is an error in it.
/// Throws InputError for reports that do not belong together.
Report merge_reports(std::vector<Report> parts);

/// Whether it fails only for a regression, and not because something could not be measured.
bool can_be_accepted(const Report& report);

/// Lets it pass if it can be accepted. Returns whether it did.
bool accept_regression(Report& report, const std::string& reason);

}  // namespace benchgate
