#pragma once

#include <string>
#include <string_view>

#include "model/json.hpp"
#include "model/report.hpp"

// benchgate.report/1, described by schemas/report.schema.json.

namespace benchgate {

std::string report_to_json(const Report& report);

/// Throws InputError.
Report report_from_json(std::string_view text);

/// Also throws a JSON exception, for a field of the wrong type.
Report report_from_fields(const Json& document);

}  // namespace benchgate
