#pragma once

#include "core/model/job.hpp"
#include "core/model/project.hpp"

namespace benchgate {

/// Notes on what was kept from the suites' commands, and so may be the cause of these problems.
std::vector<std::string> failure_hints(const std::vector<Problem>& problems, const std::vector<Suite>& suites,
                                       const SandboxSpec& sandbox);

}  // namespace benchgate
