#include "store/jobs.hpp"

#include "store/query.hpp"

namespace benchgate::store {
namespace {

const std::string select_job = R"(
  SELECT job.id, job.repository_id, repository.name, kind, state, job.pull_request, branch, head, base, event_time,
         detail, job.created_at, run.id, publish_attempts
  FROM job JOIN repository ON repository.id = job.repository_id LEFT JOIN run ON run.job_id = job.id )";

const std::string same_subject =
    "WHERE job.repository_id = ? AND kind = ? AND job.pull_request = ? AND branch = ? ";

Job read_job(Query& row) {
  return {.id = row.integer(0),
          .repository_id = row.integer(1),
          .repository = row.text(2),
          .kind = row.word<JobKind>(3),
          .state = row.word<JobState>(4),
          .pull_request = row.integer(5),
          .branch = row.text(6),
          .head = row.text(7),
          .base = row.text(8),
          .event_time = row.text(9),
          .detail = row.text(10),
          .created_at = row.integer(11),
          .run = row.is_null(12) ? std::nullopt : std::optional(row.integer(12)),
          .publish_attempts = static_cast<int>(row.integer(13))};
}

}  // namespace

bool record_delivery(Database& database, const std::string& guid) {
  return Query(database, "INSERT OR IGNORE INTO delivery (guid) VALUES (?)", guid).execute() > 0;
}

Id add_job(Database& database, const Job& job) {
  Query(database,
        "INSERT INTO job (repository_id, kind, pull_request, branch, head, base, event_time) VALUES (?, ?, "
        "?, ?, ?, ?, ?)",
        job.repository_id, job.kind, job.pull_request, job.branch, job.head, job.base, job.event_time)
      .execute();
  return database.sqlite().getLastInsertRowid();
}

std::optional<Job> find_job(const Database& database, Id id) {
  return Query(database, select_job + "WHERE job.id = ?", id).first(read_job);
}

std::optional<Job> latest_job_like(const Database& database, const Job& like) {
  return Query(database, select_job + same_subject + "ORDER BY job.id DESC LIMIT 1", like.repository_id,
               like.kind, like.pull_request, like.branch)
      .first(read_job);
}

bool has_newer_job_for_head(const Database& database, const Job& job) {
  return Query(database,
               "SELECT id FROM job INDEXED BY job_by_head " + same_subject + "AND head = ? AND id > ?",
               job.repository_id, job.kind, job.pull_request, job.branch, job.head, job.id)
      .next();
}

std::vector<Job> list_jobs(const Database& database, Id repository, std::optional<Id> before,
                           std::size_t most) {
  return Query(database,
               select_job + "WHERE job.repository_id = ? AND job.id < ? ORDER BY job.id DESC LIMIT ?",
               repository, before.value_or(INT64_MAX), most)
      .all(read_job);
}

std::vector<Job> active_jobs(const Database& database, Id repository) {
  return Query(database, select_job + "WHERE state IN ('queued', 'running') AND job.repository_id = ?",
               repository)
      .all(read_job);
}

std::optional<Job> claim_job(Database& database) {
  const auto most_urgent = [&] {
    return Query(database, select_job + R"(
      WHERE state = 'queued'
      ORDER BY CASE WHEN kind = 'scan' THEN 0 WHEN kind != 'commit' THEN 1 WHEN head = tip THEN 2 ELSE 3 END,
               CASE WHEN kind = 'commit' THEN -job.id ELSE job.id END
      LIMIT 1)")
        .first(read_job);
  };
  // An idle server takes no write lock.
  std::optional<Job> job = most_urgent();
  if (!job) return job;
  database.write([&] {
    job = most_urgent();
    if (!job) return;
    job->state = JobState::running;
    Query(database, "UPDATE job SET state = 'running' WHERE id = ?", job->id).execute();
  });
  return job;
}

bool end_job(Database& database, Id id, JobState state, const std::string& detail) {
  return Query(database, R"(
    UPDATE job SET state = ?, detail = ?, publish_attempts = 0 WHERE id = ? AND state IN ('queued', 'running'))",
               state, detail, id)
             .execute() > 0;
}

void requeue_running_jobs(Database& database) {
  if (!Query(database, "SELECT id FROM job WHERE state = 'running'").first_id()) return;
  Query(database, "UPDATE job SET state = 'queued' WHERE state = 'running'").execute();
}

std::optional<Job> next_unpublished_job(const Database& database) {
  return Query(database, select_job + R"(
    WHERE published_state != state AND publish_after <= CAST(strftime('%s') AS INTEGER) ORDER BY job.id LIMIT 1)")
      .first(read_job);
}

void mark_published(Database& database, const Job& job) {
  Query(database, "UPDATE job SET published_state = ?, publish_attempts = 0 WHERE id = ?", job.state, job.id)
      .execute();
}

void postpone_publishing(Database& database, const Job& job, std::chrono::seconds delay) {
  Query(database,
        "UPDATE job SET publish_attempts = publish_attempts + 1, publish_after = strftime('%s') + ? WHERE id "
        "= ?",
        delay.count(), job.id)
      .execute();
}

}  // namespace benchgate::store
