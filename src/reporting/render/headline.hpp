#pragma once

#include <string>

#include "core/model/report.hpp"
#include "reporting/render/terminal_text.hpp"

namespace benchgate {

/// The answer, as plain text: "1 regression in 77 benchmarks". It may hold a benchmark's name.
std::string headline(const Report& report);

/// The headline's colour: bad, caution or good. A regression that the gate lets through is never good.
Tone report_tone(const Report& report);

/// What is suspected of a row, and what to do about it.
std::string suspicion_sentence(const Row& row);

}  // namespace benchgate
