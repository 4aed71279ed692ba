#include "store/runs.hpp"

#include "model/report_json.hpp"
#include "store/query.hpp"
#include "store/repositories.hpp"

namespace benchgate::store {

Id add_run(Database& database, Id repository, std::optional<Id> job, const Report& report,
           std::int64_t pull_request) {
  const std::string json = report_to_json(report);
  Id run = 0;
  database.write([&] {
    Query(database, R"(
      INSERT INTO run (repository_id, job_id, testbed_id, pull_request, previous_commit, current_commit, verdict)
      VALUES (?, ?, ?, ?, ?, ?, ?))",
          repository, job, ensure_testbed(database, repository, report.testbed.name), pull_request,
          report.revision.previous.commit, report.revision.current.commit, report.verdict)
        .execute();
    run = database.sqlite().getLastInsertRowid();
    Query(database, "INSERT INTO report (run_id, json) VALUES (?, ?)", run, json).execute();
  });
  return run;
}

std::vector<Run> list_runs(const Database& database, Id repository, const RunFilter& filter) {
  return Query(database, R"(
    SELECT run.id, job_id, run.pull_request, branch, testbed.name, previous_commit, current_commit, verdict, run.created_at
    FROM run JOIN testbed ON testbed.id = testbed_id LEFT JOIN job ON job.id = job_id
    WHERE run.repository_id = ?1 AND run.id BETWEEN ?2 AND ?3
      AND (?4 IS NULL OR run.pull_request = ?4) AND (?5 IS NULL OR branch = ?5) AND (?6 IS NULL OR current_commit = ?6)
    ORDER BY run.id DESC LIMIT ?7)",
               repository, filter.id.value_or(0), filter.id.value_or(filter.before.value_or(INT64_MAX) - 1),
               filter.pull_request, filter.branch, filter.commit, filter.most)
      .all([](Query& row) {
        return Run{.id = row.integer(0),
                   .job = row.is_null(1) ? std::nullopt : std::optional(row.integer(1)),
                   .pull_request = row.integer(2),
                   .branch = row.text(3),
                   .testbed = row.text(4),
                   .commit = {row.text(5), row.text(6)},
                   .verdict = row.word<ReportVerdict>(7),
                   .created_at = row.integer(8)};
      });
}

std::optional<Report> load_report(const Database& database, Id repository, Id run) {
  return Query(database, "SELECT json FROM report JOIN run ON id = run_id WHERE id = ? AND repository_id = ?",
               run, repository)
      .first([](Query& row) { return report_from_json(row.text(0)); });
}

}  // namespace benchgate::store
