#pragma once

#include <vector>

#include "core/model/report.hpp"

namespace benchgate {

/// One report from several on the same commits, gated again. A shard that is missing, or a suite that none
/// measured, is an error in it. Throws InputError for reports that do not belong together.
Report merge_reports(std::vector<Report> parts);

}  // namespace benchgate
