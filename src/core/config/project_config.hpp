#pragma once

#include <string>
#include <string_view>

#include "core/model/project.hpp"

namespace benchgate {

/// Reads a benchgate.toml, which `file` names in messages. Throws InputError.
Project parse_project(std::string_view text, const std::string& file);

}  // namespace benchgate
