#pragma once

#include <optional>
#include <string>

#include "settings/settings.hpp"

namespace benchgate {

inline constexpr const char* server_lock_name = "server.lock";

/// Why the database must not be made anew, if a server has used this folder and it is now missing or empty.
std::optional<std::string> database_loss(const Settings& settings);

/// That, or else a fault in any page, with the remedy. It reads the whole file.
std::optional<std::string> database_fault(const Settings& settings);

}  // namespace benchgate
