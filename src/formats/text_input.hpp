#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "model/json.hpp"

namespace benchgate {

/// UTF-8 from what a shell or an editor saved: a byte order mark goes, and UTF-16 is converted.
std::string decode_text(std::string bytes);

/// Whether a line of the text starts like a JSON document.
bool holds_json(std::string_view text);

/// The one JSON document in a text, which may have log lines before and after it. Throws InputError.
Json embedded_json(std::string_view text);

}  // namespace benchgate
