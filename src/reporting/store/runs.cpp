#include "reporting/store/runs.hpp"

#include <tuple>
#include <utility>

#include "core/model/report_json.hpp"
#include "core/system/crypto.hpp"
#include "reporting/store/query.hpp"
#include "reporting/store/repositories.hpp"

namespace benchgate::store {

namespace {

void drop_raw_evidence(Report& report) {
  for (Row& row : report.rows) row.samples = {};
  report.gpu_rounds.clear();
  for (CodeDiff& code : report.machine_code) {
    for (KernelChange& kernel : code.kernels) kernel.diff_cut |= !std::exchange(kernel.diff, "").empty();
  }
  report.notes.emplace_back("This run is old, so its rounds, diffs and logs have been pruned.");
}

Id insert_run(Database& database, Id repository, std::optional<Id> job, const Report& report,
              const std::string& json, std::int64_t pull_request) {
  const Summary summary = summarise(report);
  Id run = 0;
  database.write([&] {
    Query(database, R"(
      INSERT INTO run (repository_id, job_id, testbed_id, pull_request, previous_commit, current_commit, verdict,
                       benchmarks, regressed, improved, failed, problems)
      VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?))",
          repository, job, ensure_testbed(database, repository, report.testbed.name), pull_request,
          report.revision.previous.commit, report.revision.current.commit, report.verdict, report.rows.size(),
          summary[Verdict::regressed], summary[Verdict::improved], summary[Verdict::failed],
          report.problems.size())
        .execute();
    run = database.sqlite().getLastInsertRowid();
    Query(database, "INSERT INTO report (run_id, json) VALUES (?, ?)", run, json).execute();
  });
  return run;
}

}  // namespace

Id add_run(Database& database, Id repository, std::optional<Id> job, const Report& report,
           std::int64_t pull_request) {
  return insert_run(database, repository, job, report, report_to_json(report), pull_request);
}

Id add_uploaded_run(Database& database, Id repository, const Report& report, const std::string& json,
                    std::int64_t pull_request) {
  const std::string digest = sha256_hex(json);
  std::optional<Id> run;
  database.write([&] {
    run = Query(database,
                "SELECT id FROM run WHERE repository_id = ? AND current_commit = ? AND pull_request = ? AND "
                "digest = ? AND NOT pruned",
                repository, report.revision.current.commit, pull_request, digest)
              .first_id();
    if (run) return;
    run = insert_run(database, repository, std::nullopt, report, json, pull_request);
    Query(database, "UPDATE run SET digest = ? WHERE id = ?", digest, run).execute();
  });
  return *run;
}

void set_run_subject(Database& database, Id run, const std::string& subject) {
  Query(database, "UPDATE run SET current_subject = nullif(?, '') WHERE id = ?", subject, run).execute();
}

std::vector<Id> later_runs(const Database& database, Id repository, const std::string& testbed,
                           std::int64_t depth) {
  return Query(database, R"(
    SELECT run.id FROM git_commit AS later
    CROSS JOIN run ON run.repository_id = ?1 AND current_commit = later.sha
    JOIN git_commit AS earlier ON earlier.repository_id = ?1 AND earlier.sha = previous_commit
    JOIN testbed ON testbed.id = testbed_id
    WHERE later.repository_id = ?1 AND later.mainline AND later.depth > ?3 AND earlier.depth >= ?3
      AND testbed.name = ?2 AND pull_request = 0 AND (improved > 0 OR later.depth <= ?3 + 100)
    ORDER BY later.depth)",
               repository, testbed, depth)
      .all([](Query& row) { return row.integer(0); });
}

std::vector<Run> list_runs(const Database& database, Id repository, const RunFilter& filter) {
  return Query(database, R"(
    SELECT run.id, job_id, run.pull_request, branch, testbed.name, previous_commit, current_commit, verdict,
           run.created_at, benchmarks, regressed, improved, EXISTS (SELECT 1 FROM report WHERE run_id = run.id),
           coalesce(current_subject, (SELECT subject FROM git_commit WHERE repository_id = ?1 AND sha = current_commit)),
           failed, problems, suites != '' OR filters != ''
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
                   .created_at = row.integer(8),
                   .benchmarks = row.integer(9),
                   .regressed = row.integer(10),
                   .improved = row.integer(11),
                   .has_report = row.integer(12) != 0,
                   .subject = row.text(13),
                   .failed = row.integer(14),
                   .problems = row.integer(15),
                   .is_narrowed = row.integer(16) != 0};
      });
}

std::optional<std::string> load_report_json(const Database& database, Id repository, Id run) {
  return Query(database, "SELECT json FROM report JOIN run ON id = run_id WHERE id = ? AND repository_id = ?",
               run, repository)
      .first([](Query& row) { return row.text(0); });
}

std::optional<Report> load_report(const Database& database, Id repository, Id run) {
  const auto json = load_report_json(database, repository, run);
  return json ? std::optional(report_from_json(*json)) : std::nullopt;
}

std::size_t prune_runs(Database& database, std::int64_t time) {
  const auto runs =
      Query(database, R"(
    SELECT id, repository_id, EXISTS (
      SELECT 1 FROM git_commit JOIN measurement ON commit_id = git_commit.id
      WHERE git_commit.repository_id = run.repository_id AND sha = current_commit AND run_id = run.id)
    FROM run WHERE NOT pruned AND created_at < ?)",
            time)
          .all([](Query& row) { return std::tuple(row.integer(0), row.integer(1), row.integer(2) != 0); });
  // One at a time, so that no delivery waits long for the lock.
  for (const auto& old : runs) {
    const Id run = std::get<0>(old);
    std::optional<Report> report =
        std::get<2>(old) ? std::nullopt : load_report(database, std::get<1>(old), run);
    if (report) drop_raw_evidence(*report);
    database.write([&] {
      report ? Query(database, "UPDATE report SET json = ? WHERE run_id = ?", report_to_json(*report), run)
                   .execute()
             : Query(database, "DELETE FROM report WHERE run_id = ?", run).execute();
      Query(database, "UPDATE run SET pruned = 1 WHERE id = ?", run).execute();
    });
  }
  return runs.size();
}

}  // namespace benchgate::store
