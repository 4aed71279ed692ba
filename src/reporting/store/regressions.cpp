#include "reporting/store/regressions.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "core/util/text.hpp"
#include "reporting/store/query.hpp"

namespace benchgate::store {

void save_regression(Database& database, Regression& regression) {
  const std::string columns =
      R"((repository_id, testbed, state, benchmarks, previous_commit, current_commit, first_previous_commit,
    first_current_commit, skipped, culprit, run_id, pull_request, accepted_by, reason, fixed_by, note))";
  const std::string values = "(?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10, ?11, ?12, ?13, ?14, ?15, ?16, ?17)";
  const std::string statement =
      regression.id == 0
          ? fmt::format("INSERT INTO regression {} VALUES {}", columns, values)
          : fmt::format("UPDATE regression SET {} = {}, updated_at = strftime('%s') WHERE id = ?1", columns,
                        values);
  database.write([&] {
    Query(database, statement, regression.id, regression.repository, regression.testbed, regression.state,
          dump_compact(regressed_rows_fields(regression.rows)), regression.range.previous,
          regression.range.current, regression.first_range.previous, regression.first_range.current,
          fmt::to_string(fmt::join(regression.skipped, " ")), regression.culprit, regression.run,
          regression.pull_request, regression.accepted_by, regression.reason, regression.fixed_by,
          regression.note)
        .execute();
    if (regression.id == 0) regression.id = database.sqlite().getLastInsertRowid();
  });
}

void remove_regression(Database& database, Id id) {
  database.write([&] {
    Query(database, "UPDATE job SET regression_id = NULL WHERE regression_id = ?", id).execute();
    Query(database, "DELETE FROM regression WHERE id = ?", id).execute();
  });
}

std::vector<Regression> list_regressions(const Database& database, Id repository,
                                         const RegressionFilter& filter) {
  return Query(database, R"(
    SELECT id, testbed, state, benchmarks, previous_commit, current_commit, first_previous_commit, first_current_commit, skipped,
           culprit, run_id, pull_request, accepted_by, reason, fixed_by, note, created_at, updated_at
    FROM regression WHERE repository_id = ?1 AND id BETWEEN ?2 AND ?3 AND (?4 IS NULL OR state = ?4) AND (?5 IS NULL OR testbed = ?5)
      AND (?6 IS NULL OR pull_request = ?6) AND (?7 IS NULL OR EXISTS (
        SELECT 1 FROM git_commit WHERE git_commit.repository_id = ?1 AND sha = current_commit AND mainline AND depth > ?7))
    ORDER BY id DESC LIMIT ?8)",
               repository, filter.id.value_or(0), filter.id.value_or(filter.before.value_or(INT64_MAX) - 1),
               filter.state, filter.testbed, filter.pull_request, filter.after_depth, filter.most)
      .all([&](Query& row) {
        return Regression{.id = row.integer(0),
                          .repository = repository,
                          .testbed = row.text(1),
                          .state = row.word<RegressionState>(2),
                          .rows = read_regressed_rows(row.text(3)),
                          .range = {row.text(4), row.text(5)},
                          .first_range = {row.text(6), row.text(7)},
                          .skipped = split(row.text(8), ' '),
                          .culprit = row.text(9),
                          .run = row.integer(10),
                          .pull_request = row.integer(11),
                          .accepted_by = row.text(12),
                          .reason = row.text(13),
                          .fixed_by = row.text(14),
                          .note = row.text(15),
                          .created_at = row.integer(16),
                          .updated_at = row.integer(17)};
      });
}

std::optional<Regression> find_regression(const Database& database, Id repository, Id id) {
  auto found = list_regressions(database, repository, {.id = id});
  return found.empty() ? std::nullopt : std::optional(std::move(found.front()));
}

std::int64_t count_open_regressions(const Database& database) {
  return Query(database, "SELECT count(*) FROM regression WHERE state = 'open'").first_id().value();
}

}  // namespace benchgate::store
