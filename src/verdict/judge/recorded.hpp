#pragma once

#include <optional>

#include "core/model/history.hpp"
#include "core/model/policy.hpp"

namespace benchgate {

/// Fills in and concludes a report on one suite's results, against the last commit of its history.
/// With `lines`, they give the verdicts, and the report says where the history disagrees.
void judge_recorded(Report& report, const ResultSet& results, History history, const Policy& policy,
                    std::optional<AlertLines> lines);

}  // namespace benchgate
