#pragma once

#include "reporting/forge/github.hpp"
#include "reporting/store/database.hpp"
#include "settings/settings.hpp"

namespace benchgate {

/// Carries out the next scan: stores the default branch's commits, and queues a job for each that is new.
/// History from before the server's first sight of the branch is not measured. False if none was queued.
bool scan_mainline(store::Database& database, const Settings& settings, GitHub* github);

}  // namespace benchgate
