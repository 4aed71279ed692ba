#pragma once

#include "core/model/policy.hpp"

namespace benchgate {

/// Adds a note for each rule that applies to no row, which is usually a typing mistake. A rule that may be
/// meant for a suite which the report lacks is not named. The report must not have been filtered.
void note_unused_rules(Report& report, const Policy& policy);

}  // namespace benchgate
