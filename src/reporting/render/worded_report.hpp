#pragma once

#include <string>

#include "core/model/report.hpp"

namespace benchgate {

/// The report's `json` with one more member, `wording`. It holds what the comment would say, so that a web
/// page shows the same words and need not work them out again.
std::string with_wording(std::string json, const Report& report);

}  // namespace benchgate
