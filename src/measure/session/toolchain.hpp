#pragma once

#include <string>

#include "core/model/job.hpp"

namespace benchgate {

/// The variables of this process that a sandboxed command needs, to find and steer its tools.
Environment toolchain_environment();

/// Text that changes when the compilers do, or the variables that steer them.
std::string toolchain_fingerprint(const Environment& environment);

}  // namespace benchgate
