#pragma once

#include <string>
#include <string_view>

#include "core/model/job.hpp"

namespace benchgate {

/// The variables of this process that a sandboxed command needs, to find and steer its tools.
Environment toolchain_environment();

/// Text that changes when the compilers do, or the variables that steer them.
std::string toolchain_fingerprint(const Environment& environment);

/// Text that changes with the value of a variable that these shell commands name.
std::string variables_fingerprint(std::string_view commands, const Environment& environment);

}  // namespace benchgate
