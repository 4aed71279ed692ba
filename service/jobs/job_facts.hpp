#pragma once

#include <optional>
#include <string>

#include "core/model/report.hpp"
#include "reporting/store/jobs.hpp"
#include "settings/settings.hpp"

// What the log, the forge and the API say about a job, beyond its own fields.

namespace benchgate {

/// The last line that a running job wrote.
std::string latest_progress(const Settings& settings, const store::Job& job);

/// "acme/kernels#12 at ab12cd3", for logs.
std::string describe(const store::Job& job);

/// Whether a commit of the default branch was compared with an older ancestor than its parent.
bool spans_commits(const store::Database& database, const store::Job& job, const Report& report);

}  // namespace benchgate
