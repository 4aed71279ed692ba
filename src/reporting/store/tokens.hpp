#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "core/util/enum_names.hpp"
#include "reporting/store/database.hpp"

namespace benchgate::store {

/// Writing includes reading.
enum class Scope { read, write };
constexpr auto names_of(Scope /*tag*/) {
  return std::to_array<std::string_view>({"read", "write"});
}

struct Token {
  Id id = 0;
  Id repository_id = 0;
  std::string repository;
  Scope scope = Scope::read;
  std::string label;
  std::int64_t created_at = 0;
  bool revoked = false;
};

/// Returns the secret, which cannot be had again: only its hash is stored.
std::string create_token(Database& database, Id repository, Scope scope, const std::string& label);

/// Nothing for a secret that is unknown or revoked.
std::optional<Token> find_token(const Database& database, const std::string& secret);

std::vector<Token> list_tokens(const Database& database);

/// False if there is no such token.
bool revoke_token(Database& database, Id id);

}  // namespace benchgate::store
