#pragma once

#include <string>

#include "model/job.hpp"

namespace benchgate {

/// Text that changes when the compilers do, or the variables that steer them.
std::string toolchain_fingerprint(const Environment& environment);

}  // namespace benchgate
