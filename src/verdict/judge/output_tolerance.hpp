#pragma once

#include "core/model/outputs.hpp"

namespace benchgate {

/// Without a rule's `tolerance`, each array gets the one that suits its type.
Outputs judge_outputs(const OutputFindings& findings, std::optional<double> tolerance);

}  // namespace benchgate
