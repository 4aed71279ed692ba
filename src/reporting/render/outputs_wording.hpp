#pragma once

#include <string>

#include "core/model/report.hpp"

namespace benchgate {

/// "outputs differ in 2 benchmarks", or nothing.
std::string differing_outputs_phrase(const Report& report);

/// Whether the rows that improved still give the same outputs. Empty if there is nothing to tell.
std::string outputs_sentence(const Report& report);

/// What a headline starts with under `--expect-faster`, or nothing.
std::string expectation_phrase(const Report& report);

}  // namespace benchgate
