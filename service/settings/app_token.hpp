#pragma once

#include <string>

namespace benchgate {

/// A GitHub App's proof of who it is. Throws InputError unless the key is an RSA private key in PEM, without
/// a passphrase.
std::string sign_app_token(const std::string& app_id, const std::string& private_key);

}  // namespace benchgate
