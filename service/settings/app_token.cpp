#include "settings/app_token.hpp"

#include <jwt/jwt.hpp>

#include "core/util/error.hpp"

namespace benchgate {

std::string sign_app_token(const std::string& app_id, const std::string& private_key) {
  using namespace std::chrono_literals;
  // OpenSSL would wait for the passphrase on the terminal.
  if (private_key.find("ENCRYPTED") != std::string::npos)
    throw InputError("the private key must have no passphrase");
  jwt::jwt_object token{jwt::params::algorithm("RS256"), jwt::params::secret(private_key)};
  // Backdated and short of the ten minutes allowed, since clocks differ.
  const auto now = std::chrono::system_clock::now();
  token.add_claim("iat", now - 1min).add_claim("exp", now + 8min).add_claim("iss", app_id);
  std::error_code error;
  std::string text = token.signature(error);
  if (error) throw InputError("this is not an RSA private key in PEM format");
  return text;
}

}  // namespace benchgate
