#include "http/address.hpp"

#include <charconv>

#include <arpa/inet.h>
#include <fmt/core.h>

#include "core/util/error.hpp"
#include "core/util/text.hpp"

namespace benchgate::http {

std::string Address::text() const {
  return host.find(':') == std::string::npos ? fmt::format("{}:{}", host, port)
                                             : fmt::format("[{}]:{}", host, port);
}

Address parse_address(const std::string& text) {
  Address address{host_of(text)};
  const std::string port = text.substr(text.rfind(':') + 1);
  const auto [end, error] = std::from_chars(port.data(), port.data() + port.size(), address.port);
  in6_addr parsed{};
  const bool is_ip = ::inet_pton(AF_INET, address.host.c_str(), &parsed) == 1 ||
                     ::inet_pton(AF_INET6, address.host.c_str(), &parsed) == 1;
  if (error != std::errc{} || end != port.data() + port.size() || (!is_ip && address.host != "localhost")) {
    throw InputError(fmt::format(R"("{}" is not an IP address with a port; write it like "127.0.0.1:8080")",
                                 printable(text)));
  }
  return address;
}

bool is_loopback(const std::string& host) {
  in_addr v4{};
  in6_addr v6{};
  return host == "localhost" ||
         (::inet_pton(AF_INET, host.c_str(), &v4) == 1 && ntohl(v4.s_addr) >> 24U == 127) ||
         (::inet_pton(AF_INET6, host.c_str(), &v6) == 1 && IN6_IS_ADDR_LOOPBACK(&v6));
}

std::string host_of(const std::string& authority) {
  if (authority.starts_with('[')) return authority.substr(1, authority.find(']') - 1);
  return lower_case(authority.substr(0, authority.rfind(':')));
}

}  // namespace benchgate::http
