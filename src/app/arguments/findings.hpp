#pragma once

#include <span>

#include "core/model/finding.hpp"

namespace benchgate {

/// Returns the exit code: 1 if anything failed.
int print_findings(std::span<const Finding> findings);

}  // namespace benchgate
