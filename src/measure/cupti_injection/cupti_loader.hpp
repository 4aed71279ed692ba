#pragma once

#include <optional>
#include <string>
#include <vector>

#include "measure/cupti_injection/cupti_abi.hpp"

namespace benchgate::tracer {

/// Where the user's CUPTI may be, the best first. $BENCHGATE_CUPTI names the only one to try.
std::vector<std::string> cupti_candidates();

/// Nothing if the file is missing, or is not the CUPTI of CUDA 12 or 13.
std::optional<cupti::Functions> load_cupti(const std::string& file);

}  // namespace benchgate::tracer
