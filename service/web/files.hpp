#pragma once

#include "http/message.hpp"

namespace benchgate::web {

/// One of the dashboard's files, which are built in. They hold no data, so they need no token.
std::optional<http::Response> serve_file(const http::Request& request);

}  // namespace benchgate::web
