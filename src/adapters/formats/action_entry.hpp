#pragma once

#include <string>

#include "adapters/formats/json_view.hpp"
#include "core/model/action_data.hpp"

namespace benchgate {

/// Throws InputError.
ActionEntry read_action_entry(JsonView entry);
ActionEntry parse_action_entry(std::string_view json);

/// Zero for anything that is not a date.
std::int64_t read_milliseconds(JsonView date);

/// Gives an entry its `json`. Values are written in the units that the `earlier` entry has for them, if there
/// is one, since a chart draws the bare numbers.
void write_action_entry(ActionEntry& entry, const ActionEntry* earlier, const std::string& repository_url);

}  // namespace benchgate
