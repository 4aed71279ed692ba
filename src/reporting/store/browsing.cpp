#include "reporting/store/browsing.hpp"

#include <algorithm>
#include <unordered_map>

#include <nlohmann/json.hpp>

#include "core/util/json.hpp"
#include "core/util/text.hpp"
#include "reporting/store/columns.hpp"

namespace benchgate::store {
namespace {

const std::string measurement_columns =
    "SELECT git_commit.id, sha, subject, committed_at, git_commit.depth + 1, run_id, previous_commit, "
    "device, driver, toolkit, libraries ";

const std::string join_measurement =
    "CROSS JOIN measurement ON measurement.commit_id = git_commit.id AND measurement.testbed_id = ?1 LEFT "
    "JOIN run ON run.id = run_id ";

auto measurement_reader(const HistoryScope& scope) {
  return [&scope](Query& row) {
    return Measurement{
        row.integer(0), row.text(1),    row.text(2), row.integer(3),
        row.integer(4), row.integer(5), row.text(6), read_testbed_columns(row, 7, scope.testbed)};
  };
}

/// As a JSON list, for json_each.
std::string words_of(const std::string& search) {
  std::vector<std::string> words = split(search, ' ');
  std::erase(words, "");
  return dump_compact(words);
}

template <typename Value>
void set_samplings(std::vector<Value>& values, std::span<const StoredSampling> stored) {
  const std::vector<Sampling> samplings = resolve_samplings(stored);
  for (std::size_t i = 0; i < values.size(); ++i) values[i].sampling = samplings[i];
}

}  // namespace

std::int64_t revision_of(const Database& database, const HistoryScope& scope) {
  return Query(database, "SELECT revision FROM testbed WHERE id = ?", testbed_row(database, scope))
      .first_id()
      .value_or(0);
}

std::vector<Measurement> list_measurements(const Database& database, const HistoryScope& scope,
                                           const Page& page) {
  return Query(database, measurement_columns + "FROM git_commit " + join_measurement + R"(
    WHERE git_commit.repository_id = ?2 AND mainline AND depth < ?3 AND (?4 = '[]' OR NOT EXISTS (
      SELECT 1 FROM json_each(?4) WHERE instr(sha, lower(value)) != 1 AND NOT instr(lower(subject), lower(value))))
    ORDER BY depth DESC LIMIT ?5)",
               testbed_row(database, scope), scope.repository, page.before - 1, words_of(page.search),
               page.most)
      .all(measurement_reader(scope));
}

std::optional<Measurement> find_measurement(const Database& database, const HistoryScope& scope,
                                            const std::string& commit) {
  return Query(database,
               measurement_columns + "FROM git_commit " + join_measurement +
                   "WHERE git_commit.repository_id = ?2 AND sha = ?3",
               testbed_row(database, scope), scope.repository, commit)
      .first(measurement_reader(scope));
}

std::vector<Benchmark> search_benchmarks(const Database& database, Id repository, const Page& page) {
  // A search looks at a name as the dashboard shows it.
  const std::int64_t shows_suites =
      !page.search.empty() && list_suites(database, repository).size() > 1 ? 1 : 0;
  return Query(database, R"(
    SELECT id, suite, name, metric, unit, better FROM benchmark
    WHERE +repository_id = ?1 AND id < ?2 AND (?3 = '[]' OR NOT EXISTS (
      SELECT 1 FROM json_each(?3)
      WHERE NOT instr(lower(iif(?5, suite || '/', '') || name || iif(metric IN ('time', 'value'), '', ' (' || metric || ')')), lower(value))))
    ORDER BY id DESC LIMIT ?4)",
               repository, page.before, words_of(page.search), page.most, shows_suites)
      .all(read_benchmark);
}

std::vector<Point> load_points(const Database& database, const HistoryScope& scope, Id benchmark,
                               const Page& page) {
  std::vector<StoredSampling> samplings;
  auto points = Query(database,
                      measurement_columns + R"(, value, ratio, low, high, result.verdict, sampling
    FROM result CROSS JOIN git_commit ON git_commit.id = result.commit_id )" +
                          join_measurement + R"(
    WHERE benchmark_id = ?2 AND result.testbed_id = ?1 AND mainline AND result.depth < ?3 ORDER BY result.depth DESC LIMIT ?4)",
                      testbed_row(database, scope), benchmark, page.before - 1, page.most)
                    .all([&](Query& row) {
                      samplings.push_back(read_sampling(row, 16));
                      return Point{measurement_reader(scope)(row), row.real(11), read_outcome(row, 12)};
                    });
  set_samplings(points, samplings);
  std::ranges::reverse(points);
  return points;
}

void visit_cells(const Database& database, const HistoryScope& scope, std::span<const Measurement> commits,
                 std::span<const Benchmark> benchmarks,
                 const std::function<void(const Benchmark&, std::span<const Cell>)>& visit,
                 std::size_t most_values) {
  std::unordered_map<Id, std::size_t> indices;
  for (std::size_t i = 0; i < commits.size(); ++i) indices[commits[i].row] = i;
  const Id testbed = testbed_row(database, scope);
  const auto [first, last] =
      commits.empty() ? std::pair<Id, Id>() : std::pair(commits.front().position, commits.back().position);
  Query values(database, R"(
    SELECT commit_id, value, ratio, low, high, verdict, sampling FROM result
    WHERE benchmark_id = ? AND testbed_id = ? AND depth BETWEEN ? AND ? ORDER BY depth DESC)");
  std::vector<Cell> cells;
  for (const Benchmark& benchmark : benchmarks) {
    cells.clear();
    std::vector<StoredSampling> samplings;
    for (values.with(benchmark.row, testbed, first - 1, last - 1);
         cells.size() < most_values && values.next();) {
      const auto index = indices.find(values.integer(0));
      if (index == indices.end()) continue;
      cells.push_back({index->second, values.real(1), read_outcome(values, 2)});
      samplings.push_back(read_sampling(values, 6));
    }
    set_samplings(cells, samplings);
    std::ranges::reverse(cells);
    visit(benchmark, cells);
  }
}

}  // namespace benchgate::store
