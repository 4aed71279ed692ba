#include "reporting/store/history.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include "reporting/store/columns.hpp"

namespace benchgate::store {
namespace {

struct MeasuredCommit {
  Id id = 0;
  std::string sha;
  std::int64_t depth = 0;
  Testbed testbed;
};

/// Oldest first. SQLite walks the parents lazily, so the limit also ends the walk.
std::vector<MeasuredCommit> measured_line(const Database& database, const HistoryScope& scope,
                                          const std::string& commit, std::size_t most) {
  auto line = Query(database, R"(
    WITH RECURSIVE line (id, sha, first_parent, depth) AS (
      SELECT id, sha, first_parent, depth FROM git_commit WHERE repository_id = ?1 AND sha = ?2
      UNION ALL
      SELECT parent.id, parent.sha, parent.first_parent, parent.depth
      FROM line JOIN git_commit AS parent ON parent.repository_id = ?1 AND parent.sha = line.first_parent
        AND parent.depth < line.depth)
    SELECT id, sha, depth, device, driver, toolkit, libraries
    FROM line CROSS JOIN measurement ON commit_id = id AND testbed_id = ?3 LIMIT ?4)",
                    scope.repository, commit, testbed_row(database, scope), most)
                  .all([](Query& row) {
                    return MeasuredCommit{row.integer(0), row.text(1), row.integer(2),
                                          read_testbed_columns(row, 3, "")};
                  });
  std::ranges::sort(line, {}, &MeasuredCommit::depth);
  return line;
}

}  // namespace

Id testbed_row(const Database& database, const HistoryScope& scope) {
  return Query(database, "SELECT id FROM testbed WHERE repository_id = ? AND name = ?", scope.repository,
               scope.testbed)
      .first_id()
      .value_or(0);
}

std::vector<std::string> list_testbeds(const Database& database, Id repository) {
  return Query(database, R"(
    SELECT name FROM testbed WHERE repository_id = ?1 AND revision > 0
    ORDER BY NOT EXISTS (SELECT 1 FROM git_commit CROSS JOIN measurement ON commit_id = git_commit.id
                         WHERE git_commit.repository_id = ?1 AND mainline AND testbed_id = testbed.id),
             revision DESC)",
               repository)
      .all([](Query& row) { return row.text(0); });
}

std::vector<std::string> list_suites(const Database& database, Id repository) {
  return Query(database, "SELECT DISTINCT suite FROM benchmark WHERE repository_id = ? ORDER BY suite",
               repository)
      .all([](Query& row) { return row.text(0); });
}

std::vector<Benchmark> list_benchmarks(const Database& database, Id repository,
                                       const std::optional<std::string>& name) {
  return Query(database, R"(
    SELECT id, suite, name, metric, unit, better FROM benchmark
    WHERE repository_id = ?1 AND (?2 IS NULL OR name = ?2
      OR (suite, name) IN (SELECT suite, stored_name FROM benchmark_alias WHERE repository_id = ?1 AND name = ?2))
    ORDER BY name, suite, metric, id)",
               repository, name)
      .all(read_benchmark);
}

std::optional<std::string> complete_commit(const Database& database, Id repository,
                                           const std::string& prefix) {
  const auto found =
      Query(database,
            "SELECT sha FROM git_commit WHERE repository_id = ?1 AND sha >= ?2 AND sha < ?2 || 'g' LIMIT 2",
            repository, prefix)
          .all([](Query& row) { return row.text(0); });
  return found.size() == 1 ? std::optional(found.front()) : std::nullopt;
}

std::optional<std::string> last_measured(const Database& database, const HistoryScope& scope,
                                         const std::string& commit) {
  const auto line = measured_line(database, scope, commit, 1);
  return line.empty() ? std::nullopt : std::optional(line.front().sha);
}

bool is_measured(const Database& database, const HistoryScope& scope, const std::string& commit) {
  return Query(database, R"(
    SELECT id FROM git_commit JOIN measurement ON commit_id = id WHERE repository_id = ? AND sha = ? AND testbed_id = ?)",
               scope.repository, commit, testbed_row(database, scope))
      .next();
}

History load_history(const Database& database, const HistoryScope& scope, const std::string& commit,
                     std::size_t most, const std::function<bool(const BenchmarkId&)>& wanted) {
  const auto line = measured_line(database, scope, commit, most);
  History history;
  if (line.empty()) return history;
  std::map<Id, std::size_t> positions;
  for (std::size_t i = 0; i < line.size(); ++i) {
    positions[line[i].id] = i;
    history.add_commit(line[i].sha, line[i].testbed);
  }

  const Id testbed = testbed_row(database, scope);
  Query values(database,
               R"(
    SELECT commit_id, value, sampling FROM result WHERE benchmark_id = ? AND testbed_id = ? AND depth BETWEEN ? AND ?)");
  for (const Benchmark& benchmark : list_benchmarks(database, scope.repository)) {
    if (!wanted(benchmark.id)) continue;
    Series series{benchmark.id, benchmark.metric};
    std::vector<StoredSampling> samplings(line.size());
    for (values.with(benchmark.row, testbed, line.front().depth, line.back().depth); values.next();) {
      const auto position = positions.find(values.integer(0));
      if (position == positions.end()) continue;
      series.values.resize(line.size(), std::nan(""));
      series.values[position->second] = values.real(1);
      samplings[position->second] = read_sampling(values, 2);
    }
    series.samplings = resolve_samplings(samplings);
    if (std::ranges::count(series.samplings, Sampling::shortened) == 0) series.samplings.clear();
    if (!series.values.empty()) history.series.push_back(std::move(series));
  }
  return history;
}

std::vector<ResultSet> load_results(const Database& database, const HistoryScope& scope,
                                    std::span<const Commit> commits) {
  const Id testbed = testbed_row(database, scope);
  Query measurement(database, R"(
    SELECT id, device, driver, toolkit, libraries FROM git_commit JOIN measurement ON commit_id = id
    WHERE repository_id = ? AND sha = ? AND testbed_id = ?)");
  Query values(database, R"(
    SELECT suite, name, metric, unit, better, value FROM benchmark CROSS JOIN result ON benchmark_id = id
    WHERE repository_id = ? AND testbed_id = ? AND depth = ? AND commit_id = ? ORDER BY id)");
  std::vector<ResultSet> sets(commits.size());
  for (std::size_t i = 0; i < commits.size(); ++i) {
    if (!measurement.with(scope.repository, commits[i].id, testbed).next()) continue;
    sets[i].testbed = read_testbed_columns(measurement, 1, scope.testbed);
    sets[i].benchmarks =
        values.with(scope.repository, testbed, commits[i].depth, measurement.integer(0)).all([](Query& row) {
          return Result{.id = {row.text(0), row.text(1), row.text(2)},
                        .metric = Metric(row.text(3), row.word<Better>(4)),
                        .value = row.real(5)};
        });
  }
  return sets;
}

}  // namespace benchgate::store
