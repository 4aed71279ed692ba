#pragma once

#include "http/message.hpp"
#include "reporting/store/database.hpp"
#include "settings/settings.hpp"

namespace benchgate::api {

http::Lane lane_of(const http::Request& request);

/// For the head of a request in the lane for uploads. Throws a Refusal unless its token may write.
void check_uploader(const http::Request& request, const Settings& settings, const store::Database& database);

/// Answers a request whose path starts with /api/v1.
http::Response handle(const http::Request& request, const Settings& settings, store::Database& database);

}  // namespace benchgate::api
