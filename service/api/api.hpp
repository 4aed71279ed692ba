#pragma once

#include "http/message.hpp"
#include "settings/settings.hpp"
#include "store/database.hpp"

namespace benchgate::api {

/// Answers a request whose path starts with /api/v1.
http::Response handle(const http::Request& request, const Settings& settings, store::Database& database);

}  // namespace benchgate::api
