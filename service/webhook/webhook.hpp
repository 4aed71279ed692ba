#pragma once

#include "http/message.hpp"
#include "reporting/store/database.hpp"
#include "settings/settings.hpp"

namespace benchgate {

/// Checks a delivery's signature and stores the work that it asks for, before it answers.
/// The settings must have a forge.
http::Response handle_webhook(const http::Request& request, const Settings& settings,
                              store::Database& database);

}  // namespace benchgate
