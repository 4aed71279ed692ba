#pragma once

#include <string>
#include <string_view>

namespace benchgate {

std::string sha256_hex(std::string_view data);

std::string hmac_sha256_hex(std::string_view key, std::string_view data);

/// From the system's secure generator.
std::string random_hex(std::size_t bytes);

std::string base64(std::string_view data);
/// Empty if it is not valid.
std::string from_base64(std::string_view text);

/// Takes the same time wherever the texts differ.
bool secrets_equal(std::string_view a, std::string_view b);

}  // namespace benchgate
