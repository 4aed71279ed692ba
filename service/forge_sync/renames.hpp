#pragma once

#include "reporting/store/database.hpp"
#include "settings/settings.hpp"

namespace benchgate {

/// A listed repository that the database knows under an earlier name takes over its history. Only then is the
/// forge asked. Throws if it does not answer, since going on would start a second history.
void follow_renames(store::Database& database, const Settings& settings);

}  // namespace benchgate
