#pragma once

#include "settings/settings.hpp"

namespace benchgate {

/// Prints what would keep this server from working, and changes nothing. Returns the exit code.
int examine_server(const Settings& settings);

}  // namespace benchgate
