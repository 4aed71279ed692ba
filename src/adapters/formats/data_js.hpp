#pragma once

#include <string>

#include "core/model/action_data.hpp"

namespace benchgate {

/// Throws InputError, with a message that starts with `source`.
ActionData read_data_js(std::string bytes, const std::string& source);

/// Laid out as github-action-benchmark does, so that a new entry is all that a diff shows.
std::string write_data_js(const ActionData& data);

}  // namespace benchgate
