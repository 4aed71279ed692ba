#pragma once

#include <string>
#include <vector>

#include "core/model/report.hpp"
#include "reporting/render/prose.hpp"

namespace benchgate {

/// What differs between the sides although no row shows it: changed kernels that no benchmark runs, and the
/// versions of libraries.
std::vector<std::string> unmeasured_differences(const Report& report, Prose prose);

}  // namespace benchgate
