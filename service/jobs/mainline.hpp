#pragma once

#include "jobs/mirror.hpp"
#include "store/jobs.hpp"

namespace benchgate {

/// Carries out a scan: stores the default branch's commits, and queues a job for each that is new.
/// History from before the server's first sight of the branch is not measured.
void scan_mainline(store::Database& database, const Mirror& mirror, const store::Job& scan);

}  // namespace benchgate
