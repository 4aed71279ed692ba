#pragma once

#include "core/model/explanation.hpp"
#include "core/util/json.hpp"

namespace benchgate {

OrderedJson explanation_fields(const Explanation& explanation);

/// Throws InputError or a JSON exception.
Explanation read_explanation(const Json& object);

std::string trace_report_to_json(const TraceReport& report);

}  // namespace benchgate
