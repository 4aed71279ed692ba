#pragma once

#include <optional>
#include <string>

#include "core/system/git.hpp"
#include "core/util/units.hpp"

namespace benchgate {

/// Of the suites that a change may run, by that commit's benchgate.toml. Throws InputError.
Seconds total_budget(const Git& repository, const std::string& commit);

/// Nothing if a merge group's check would conclude in time.
std::optional<std::string> merge_queue_warning(Seconds timeout, Seconds wait, Seconds budget);

}  // namespace benchgate
