#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace benchgate {

struct HttpCall {
  std::string method = "GET";
  std::string url;
  /// Each as "Name: value".
  std::vector<std::string> headers;
  std::string body;
  long timeout_seconds = 30;
};

struct HttpReply {
  long status = 0;
  /// By name, in lower case.
  std::map<std::string, std::string> headers;
  std::string body;

  std::string header(const std::string& name) const;

  /// The server's clock in seconds since 1970, if it told.
  std::optional<std::int64_t> date() const;
};

/// Follows redirects; credentials stay with the first host. Throws std::runtime_error when no reply comes.
HttpReply send_http(const HttpCall& call);

std::string escape_for_url(const std::string& text);

/// "https://host:443" for a web URL, with the port spelled out; empty for anything else.
std::string origin_of(const std::string& url);

}  // namespace benchgate
