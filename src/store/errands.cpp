#include "store/errands.hpp"

#include "model/timestamp.hpp"
#include "store/query.hpp"

namespace benchgate::store {

void add_errand(Database& database, Id repository, ErrandKind kind, std::int64_t subject, bool urgent) {
  database.write([&] {
    Query(database, R"(
      INSERT INTO errand (repository_id, kind, subject, urgent) VALUES (?, ?, ?, ?)
      ON CONFLICT DO UPDATE SET revision = revision + 1, urgent = urgent OR excluded.urgent)",
          repository, kind, subject, urgent)
        .execute();
  });
}

std::optional<Errand> next_errand(const Database& database) {
  return Query(database, R"(
    SELECT errand.id, repository_id, name, kind, subject, revision, attempts
    FROM errand CROSS JOIN repository ON repository.id = repository_id
    WHERE not_before <= ? AND (kind != 'command' OR NOT EXISTS (
      SELECT 1 FROM command AS own JOIN command AS earlier USING (repository_id, pull_request)
      WHERE own.repository_id = errand.repository_id AND own.comment_id = subject
        AND earlier.comment_id < subject AND earlier.refusal IS NULL))
    ORDER BY urgent DESC, errand.id LIMIT 1)",
               milliseconds_now())
      .first([](Query& row) {
        return Errand{row.integer(0),
                      row.integer(1),
                      row.text(2),
                      row.word<ErrandKind>(3),
                      row.integer(4),
                      row.integer(5),
                      static_cast<int>(row.integer(6))};
      });
}

void finish_errand(Database& database, const Errand& errand) {
  database.write([&] {
    Query(database, "DELETE FROM errand WHERE id = ? AND revision = ?", errand.id, errand.revision).execute();
    Query(database, "UPDATE errand SET attempts = 0 WHERE id = ?", errand.id).execute();
  });
}

void postpone_errand(Database& database, const Errand& errand, Seconds delay) {
  database.write([&] {
    Query(database, "UPDATE errand SET attempts = attempts + 1, not_before = ? WHERE id = ?",
          milliseconds_after(delay), errand.id)
        .execute();
  });
}

void postpone_all_errands(Database& database, Seconds delay) {
  database.write([&] {
    Query(database, "UPDATE errand SET not_before = ?1 WHERE not_before < ?1", milliseconds_after(delay))
        .execute();
  });
}

std::int64_t count_errands(const Database& database) {
  return Query(database, "SELECT count(*) FROM errand").first_id().value();
}

}  // namespace benchgate::store
