#include "reporting/store/jobs.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "core/util/text.hpp"
#include "core/util/timestamp.hpp"
#include "reporting/store/outbox_tasks.hpp"
#include "reporting/store/query.hpp"

namespace benchgate::store {
namespace {

const std::string select_job = R"(
  SELECT job.id, job.repository_id, repository.name, batch, testbed, kind, state, job.pull_request, branch, head,
         base, previous, from_fork, suites, filters, detail, job.created_at, starts, failures, run.id,
         started_at, ended_at, regression_id, left_queue
  FROM job JOIN repository ON repository.id = job.repository_id LEFT JOIN run ON run.job_id = job.id )";

const std::string same_subject =
    "job.repository_id = ?1 AND kind = ?2 AND job.pull_request = ?3 AND branch = ?4 ";
const std::string active_states = "state IN ('draft', 'unapproved', 'queued', 'running') ";

KindFields read_fields(Query& row) {
  switch (row.word<JobKind>(5)) {
    case JobKind::pull_request:
    case JobKind::branch:
    case JobKind::merge_group:
      return ChangeFields{row.text(10), row.text(11), row.integer(23) != 0};
    case JobKind::scan:
      return ScanFields{row.text(11)};
    case JobKind::scheduled:
      return ScheduledFields{row.text(11)};
    case JobKind::bisect:
      return BisectFields{row.text(11), row.is_null(22) ? std::nullopt : std::optional(row.integer(22))};
    case JobKind::commit:
      break;
  }
  return {};
}

/// The kinds share one column for the earlier commit that each may name.
std::string earlier_commit(const KindFields& fields) {
  if (const auto* change = std::get_if<ChangeFields>(&fields)) return change->built_on;
  if (const auto* scan = std::get_if<ScanFields>(&fields)) return scan->before;
  if (const auto* scheduled = std::get_if<ScheduledFields>(&fields)) return scheduled->since;
  if (const auto* step = std::get_if<BisectFields>(&fields)) return step->previous;
  return "";
}

Job read_job(Query& row) {
  return {.id = row.integer(0),
          .repository_id = row.integer(1),
          .repository = row.text(2),
          .batch = row.integer(3),
          .testbed = row.text(4),
          .kind = row.word<JobKind>(5),
          .state = row.word<JobState>(6),
          .pull_request = row.integer(7),
          .branch = row.text(8),
          .head = row.text(9),
          .fields = read_fields(row),
          .from_fork = row.integer(12) != 0,
          .suites = split(row.text(13), '\n'),
          .filters = split(row.text(14), '\n'),
          .detail = row.text(15),
          .created_at = row.integer(16),
          .starts = static_cast<int>(row.integer(17)),
          .failures = static_cast<int>(row.integer(18)),
          .run = row.is_null(19) ? std::nullopt : std::optional(row.integer(19)),
          .started_at = row.integer(20),
          .ended_at = row.integer(21)};
}

std::string one_a_line(const std::vector<std::string>& patterns) {
  return fmt::format("{}", fmt::join(patterns, "\n"));
}

void announce(Database& database, Id id) {
  const Job job = find_job(database, id).value();
  // A long backlog would spend the rate limit on saying "queued".
  if (job.kind == JobKind::scan ||
      ((job.kind == JobKind::commit || job.is_background()) && job.state != JobState::done))
    return;
  add_task(database, job.repository_id, OutboxTaskKind::publish, job.batch, job.state == JobState::done);
}

}  // namespace

Id add_batch(Database& database, const Job& job, std::span<const std::string> testbeds) {
  const auto* change = std::get_if<ChangeFields>(&job.fields);
  Id batch = 0;
  database.write([&] {
    for (const std::string& testbed : testbeds) {
      Query(database, R"(
        INSERT INTO job (repository_id, batch, testbed, kind, state, pull_request, branch, head, base, previous,
                         from_fork, suites, filters, regression_id)
        VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?))",
            job.repository_id, batch, testbed, job.kind, job.state, job.pull_request, job.branch, job.head,
            change != nullptr ? change->base : "", earlier_commit(job.fields), job.from_fork,
            one_a_line(job.suites), one_a_line(job.filters), job.regression())
          .execute();
      if (batch == 0) batch = database.sqlite().getLastInsertRowid();
    }
    Query(database, "UPDATE job SET batch = id WHERE id = ?", batch).execute();
    announce(database, batch);
  });
  return batch;
}

Id add_scan(Database& database, const Job& scan) {
  return add_batch(database, scan, std::vector<std::string>{""});
}

std::optional<Job> find_job(const Database& database, Id id) {
  return Query(database, select_job + "WHERE job.id = ?", id).first(read_job);
}

Batch find_batch(const Database& database, Id batch) {
  return Query(database, select_job + "WHERE batch = ? ORDER BY job.id", batch).all(read_job);
}

Batch latest_batch(const Database& database, const Job& like, const BatchFilter& filter) {
  const std::string index = filter.head.empty() ? "job_by_subject" : "job_by_head";
  const auto batch = Query(database,
                           "SELECT batch FROM job INDEXED BY " + index + " WHERE " + same_subject +
                               (filter.head.empty() ? "" : "AND head = ?5 ") +
                               "AND (suites != '' OR filters != '') = ?6 AND (NOT ?7 OR state = 'done') "
                               "ORDER BY id DESC LIMIT 1",
                           like.repository_id, like.kind, like.pull_request, like.branch, filter.head,
                           filter.narrowed, filter.with_report)
                         .first_id();
  return batch ? find_batch(database, *batch) : Batch{};
}

std::vector<Job> jobs_for_head(const Database& database, Id repository, const std::string& head) {
  return Query(
             database,
             select_job + "WHERE job.repository_id = ? AND head = ? AND kind != 'scan' ORDER BY job.id DESC",
             repository, head)
      .all(read_job);
}

std::vector<Job> list_jobs(const Database& database, Id repository, std::optional<Id> before,
                           std::size_t most, bool only_active) {
  return Query(database,
               select_job + "WHERE +job.repository_id = ? AND job.id < ? " +
                   (only_active ? "AND " + active_states : "") + "ORDER BY job.id DESC LIMIT ?",
               repository, before.value_or(INT64_MAX), most)
      .all(read_job);
}

std::vector<Job> active_jobs(const Database& database, Id repository, JobKind kind) {
  return Query(database, select_job + "WHERE job.repository_id = ? AND kind = ? AND " + active_states,
               repository, kind)
      .all(read_job);
}

std::vector<Job> active_jobs_like(const Database& database, const Job& like) {
  return Query(database, select_job + "WHERE " + same_subject + "AND +" + active_states, like.repository_id,
               like.kind, like.pull_request, like.branch)
      .all(read_job);
}

std::optional<Job> active_step(const Database& database, Id regression) {
  return Query(database, select_job + "WHERE regression_id = ? AND +" + active_states, regression)
      .first(read_job);
}

bool was_bisect_stopped(const Database& database, Id regression) {
  return Query(database,
               "SELECT state = 'cancelled' FROM job WHERE regression_id = ? ORDER BY id DESC LIMIT 1",
               regression)
             .first_id() == 1;
}

std::int64_t count_finished_steps(const Database& database, Id regression) {
  return Query(database, "SELECT count(*) FROM job WHERE regression_id = ? AND +state = 'done'", regression)
      .first_id()
      .value();
}

std::vector<Job> scheduled_jobs_like(const Database& database, const Job& like) {
  return Query(database,
               select_job +
                   "WHERE job.repository_id = ? AND kind = 'scheduled' AND testbed = ? AND suites = ? ORDER "
                   "BY job.id DESC LIMIT 100",
               like.repository_id, like.testbed, one_a_line(like.suites))
      .all(read_job);
}

std::optional<Job> claim_job(Database& database, const std::string& testbed, const std::string& slot) {
  const auto most_urgent = [&] {
    return Query(database, R"(
      SELECT job.id FROM job JOIN repository ON repository.id = repository_id
      WHERE testbed = ?1 AND state IN ('queued', 'running') AND iif(state = 'running', slot = ?2, not_before <= ?3)
      ORDER BY state = 'queued', starts >= ?4,
               CASE WHEN kind = 'merge_group' THEN 0 WHEN kind = 'scheduled' THEN 4 WHEN kind = 'bisect' THEN 5
                    WHEN kind != 'commit' THEN 1 WHEN head = tip THEN 2 ELSE 3 END,
               CASE WHEN kind = 'commit' THEN -job.id ELSE job.id END
      LIMIT 1)",
                 testbed, slot, milliseconds_now(), suspicious_starts)
        .first_id();
  };
  // An idle server takes no write lock.
  std::optional<Job> job;
  if (!most_urgent()) return job;
  database.write([&] {
    const auto id = most_urgent();
    if (!id) return;
    Query(database,
          "UPDATE job SET state = 'running', slot = ?, starts = starts + 1, detail = '', started_at = "
          "strftime('%s') WHERE id = ?",
          slot, *id)
        .execute();
    announce(database, *id);
    job = find_job(database, *id);
  });
  return job;
}

std::optional<Job> claim_scan(Database& database) {
  return claim_job(database, "", "scanner");
}

void requeue_job(Database& database, Id id, Seconds delay, const std::string& reason) {
  database.write([&] {
    Query(database, R"(
      UPDATE job SET state = 'queued', detail = ?1, failures = failures + (?1 != ''), starts = starts - (?1 != ''),
                     not_before = ?2
      WHERE id = ?3 AND state = 'running')",
          reason, milliseconds_after(delay), id)
        .execute();
    announce(database, id);
  });
}

bool end_job(Database& database, Id id, JobState state, const std::string& detail) {
  bool ended = false;
  database.write([&] {
    ended = Query(database,
                  "UPDATE job SET state = ?, detail = ?, ended_at = strftime('%s') WHERE id = ? AND " +
                      active_states,
                  state, detail, id)
                .execute() > 0;
    if (ended) announce(database, id);
  });
  return ended;
}

void leave_merge_queue(Database& database, Id id) {
  database.write([&] {
    if (end_job(database, id, JobState::cancelled, "it left the merge queue"))
      Query(database, "UPDATE job SET left_queue = 1 WHERE id = ?", id).execute();
  });
}

std::vector<Job> reconcile_orphaned_jobs(Database& database, std::span<const std::string> testbeds,
                                         std::span<const std::string> slots) {
  std::vector<Job> cancelled;
  const auto read = [](Query& row) { return std::tuple(row.integer(0), row.text(1), row.text(2)); };
  for (const auto& [id, testbed, slot] : Query(database, R"(
         SELECT id, testbed, iif(state = 'running', slot, '') FROM job
         WHERE state IN ('queued', 'running') AND kind != 'scan')")
                                             .all(read)) {
    if (std::ranges::count(testbeds, testbed) == 0) {
      cancelled.push_back(find_job(database, id).value());
      end_job(database, id, JobState::cancelled, "the server no longer has the testbed " + testbed);
    } else if (!slot.empty() && std::ranges::count(slots, slot) == 0) {
      requeue_job(database, id);
    }
  }
  return cancelled;
}

std::vector<JobCount> count_jobs(const Database& database) {
  return Query(database,
               "SELECT testbed, state, count(*) FROM job WHERE testbed != '' GROUP BY state, testbed")
      .all([](Query& row) { return JobCount{row.text(0), row.word<JobState>(1), row.integer(2)}; });
}

}  // namespace benchgate::store
