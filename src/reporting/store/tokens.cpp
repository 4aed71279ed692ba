#include "reporting/store/tokens.hpp"

#include "core/system/crypto.hpp"
#include "reporting/store/query.hpp"

namespace benchgate::store {
namespace {

const std::string select_token = R"(
  SELECT token.id, repository_id, name, scope, label, created_at, revoked_at
  FROM token JOIN repository ON repository.id = repository_id )";

Token read_token(Query& row) {
  return {row.integer(0), row.integer(1), row.text(2),    row.word<Scope>(3),
          row.text(4),    row.integer(5), !row.is_null(6)};
}

}  // namespace

std::string create_token(Database& database, Id repository, Scope scope, const std::string& label) {
  // 192 random bits cannot be guessed, so a quick hash without salt is enough.
  std::string secret = "bgt_" + random_hex(24);
  Query(database, "INSERT INTO token (repository_id, sha256, scope, label) VALUES (?, ?, ?, ?)", repository,
        sha256_hex(secret), scope, label)
      .execute();
  return secret;
}

std::optional<Token> find_token(const Database& database, const std::string& secret) {
  return Query(database, select_token + "WHERE sha256 = ? AND revoked_at IS NULL", sha256_hex(secret))
      .first(read_token);
}

std::vector<Token> list_tokens(const Database& database) {
  return Query(database, select_token + "ORDER BY token.id").all(read_token);
}

bool revoke_token(Database& database, Id id) {
  return Query(database, "UPDATE token SET revoked_at = coalesce(revoked_at, strftime('%s')) WHERE id = ?",
               id)
             .execute() > 0;
}

}  // namespace benchgate::store
