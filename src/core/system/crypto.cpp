#include "core/system/crypto.hpp"

#include <array>
#include <span>
#include <stdexcept>
#include <vector>

#include <fmt/core.h>
#include <openssl/crypto.h>
#include <openssl/evp.h>
#include <openssl/hmac.h>
#include <openssl/rand.h>
#include <openssl/sha.h>

namespace benchgate {
namespace {

using Digest = std::array<unsigned char, SHA256_DIGEST_LENGTH>;

const unsigned char* bytes_of(std::string_view text) {
  return reinterpret_cast<const unsigned char*>(text.data());
}

std::string to_hex(std::span<const unsigned char> bytes) {
  std::string hex;
  for (const unsigned char byte : bytes) hex += fmt::format("{:02x}", byte);
  return hex;
}

void require_openssl(bool succeeded) {
  if (!succeeded) throw std::runtime_error("OpenSSL failed");
}

}  // namespace

std::string sha256_hex(std::string_view data) {
  Digest digest{};
  require_openssl(SHA256(bytes_of(data), data.size(), digest.data()) != nullptr);
  return to_hex(digest);
}

std::string hmac_sha256_hex(std::string_view key, std::string_view data) {
  Digest digest{};
  require_openssl(HMAC(EVP_sha256(), bytes_of(key), static_cast<int>(key.size()), bytes_of(data), data.size(),
                       digest.data(), nullptr) != nullptr);
  return to_hex(digest);
}

std::string random_hex(std::size_t bytes) {
  std::vector<unsigned char> random(bytes);
  require_openssl(RAND_bytes(random.data(), static_cast<int>(bytes)) == 1);
  return to_hex(random);
}

std::string base64(std::string_view data) {
  std::vector<unsigned char> encoded(4 * (data.size() / 3 + 1) + 1);
  const int length = EVP_EncodeBlock(encoded.data(), bytes_of(data), static_cast<int>(data.size()));
  return {encoded.begin(), encoded.begin() + length};
}

std::string from_base64(std::string_view text) {
  std::vector<unsigned char> decoded(text.size() + 1);
  const int length = EVP_DecodeBlock(decoded.data(), bytes_of(text), static_cast<int>(text.size()));
  // OpenSSL counts the padding too.
  const int padding = text.ends_with("==") ? 2 : int(text.ends_with('='));
  return length < padding ? "" : std::string(decoded.begin(), decoded.begin() + length - padding);
}

bool secrets_equal(std::string_view a, std::string_view b) {
  return a.size() == b.size() && CRYPTO_memcmp(a.data(), b.data(), a.size()) == 0;
}

}  // namespace benchgate
