#pragma once

#include "daemon/monitoring.hpp"

namespace benchgate {

/// Runs the workers, the outbox, the polling and the upkeep, each on its own thread, until the program is
/// asked to stop. Throws InputError if one cannot start.
void work_until_stopped(const Settings& settings, Counters& counters);

}  // namespace benchgate
