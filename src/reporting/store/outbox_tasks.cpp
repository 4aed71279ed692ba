#include "reporting/store/outbox_tasks.hpp"

#include "core/util/timestamp.hpp"
#include "reporting/store/query.hpp"

namespace benchgate::store {

void add_task(Database& database, Id repository, OutboxTaskKind kind, std::int64_t subject, bool urgent) {
  database.write([&] {
    Query(database, R"(
      INSERT INTO errand (repository_id, kind, subject, urgent) VALUES (?, ?, ?, ?)
      ON CONFLICT DO UPDATE SET revision = revision + 1, urgent = urgent OR excluded.urgent)",
          repository, kind, subject, urgent)
        .execute();
  });
}

std::optional<OutboxTask> next_task(const Database& database, bool with_progress) {
  return Query(database, R"(
    SELECT errand.id, repository_id, name, kind, subject, revision, attempts
    FROM errand CROSS JOIN repository ON repository.id = repository_id
    WHERE not_before <= ? AND (? OR urgent OR kind != 'publish') AND (kind != 'command' OR NOT EXISTS (
      SELECT 1 FROM command AS own JOIN command AS earlier USING (repository_id, pull_request)
      WHERE own.repository_id = errand.repository_id AND own.comment_id = subject
        AND earlier.comment_id < subject AND earlier.refusal IS NULL))
    ORDER BY urgent DESC, errand.id LIMIT 1)",
               milliseconds_now(), with_progress)
      .first([](Query& row) {
        return OutboxTask{row.integer(0),
                          row.integer(1),
                          row.text(2),
                          row.word<OutboxTaskKind>(3),
                          row.integer(4),
                          row.integer(5),
                          static_cast<int>(row.integer(6))};
      });
}

void finish_task(Database& database, const OutboxTask& task) {
  database.write([&] {
    Query(database, "DELETE FROM errand WHERE id = ? AND revision = ?", task.id, task.revision).execute();
    Query(database, "UPDATE errand SET attempts = 0 WHERE id = ?", task.id).execute();
  });
}

void postpone_task(Database& database, const OutboxTask& task, Seconds delay) {
  database.write([&] {
    Query(database, "UPDATE errand SET attempts = attempts + 1, not_before = ? WHERE id = ?",
          milliseconds_after(delay), task.id)
        .execute();
  });
}

void postpone_all_tasks(Database& database, Seconds delay) {
  database.write([&] {
    Query(database, "UPDATE errand SET not_before = ?1 WHERE not_before < ?1", milliseconds_after(delay))
        .execute();
  });
}

std::int64_t count_tasks(const Database& database) {
  return Query(database, "SELECT count(*) FROM errand").first_id().value();
}

}  // namespace benchgate::store
