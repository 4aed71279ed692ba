#pragma once

#include "http/message.hpp"

namespace benchgate::http {

/// Gives the answer to a GET an ETag. It is left out if the client has it, and compressed if the client takes
/// that.
Response apply_etag_and_gzip(const Request& request, Response response);

}  // namespace benchgate::http
