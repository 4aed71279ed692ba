#pragma once

#include <cstdint>
#include <string>

namespace benchgate::http {

struct Address {
  /// An IP address, without brackets, or "localhost".
  std::string host = "127.0.0.1";
  /// Zero for any free port.
  std::uint16_t port = 8080;

  std::string text() const;
};

/// "127.0.0.1:8080" or "[::1]:8080". Throws InputError.
Address parse_address(const std::string& text);

/// Whether a host can only mean this machine. No name is looked up, so that none can be rebound.
bool is_loopback(const std::string& host);

/// A Host header without its port and its brackets.
std::string host_of(const std::string& authority);

}  // namespace benchgate::http
