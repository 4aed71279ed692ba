#pragma once

#include "reporting/forge/github.hpp"
#include "reporting/store/database.hpp"
#include "settings/settings.hpp"

namespace benchgate {

/// Brings the queue into line with the forge: its pull requests, commands, default branch and merge queue.
/// This stands in for webhooks, or catches up on those that were missed.
void poll_forge(store::Database& database, const Settings& settings, GitHub& github);

}  // namespace benchgate
