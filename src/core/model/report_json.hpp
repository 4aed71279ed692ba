#pragma once

#include <string>
#include <string_view>

#include "core/model/report.hpp"
#include "core/util/json.hpp"

// benchgate.report/1, described by schemas/report.schema.json.

namespace benchgate {

std::string report_to_json(const Report& report);

/// Throws InputError.
Report report_from_json(std::string_view text, const JsonLimits& bounds = {});

// These also throw a JSON exception, for a field of the wrong type.

/// Reads a document that is a report, or that has one as its member `key`. `document` gets all but its rows.
Report read_report_within(std::string_view text, const char* key, Json& document, const JsonLimits& bounds);

OrderedJson row_fields(const Row& row);
Row read_row(const Json& object);

}  // namespace benchgate
