#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "model/commit.hpp"
#include "model/history.hpp"
#include "model/report.hpp"
#include "store/database.hpp"

namespace benchgate::store {

/// One repository's results on one testbed.
struct HistoryScope {
  Id repository = 0;
  std::string testbed;
};

struct Benchmark {
  Id row = 0;
  BenchmarkId id;
  std::string unit;
  Better better = Better::lower;
};

struct Point {
  std::string commit;
  std::string subject;
  std::int64_t committed_at = 0;
  /// Zero for an imported value.
  Id run = 0;
  Testbed testbed;
  double value = 0;
  std::optional<double> ratio;
  std::optional<Verdict> verdict;
};

/// Those that have results, the most recently used first.
std::vector<std::string> list_testbeds(const Database& database, Id repository);

std::vector<std::string> list_suites(const Database& database, Id repository);

/// In order of name. With `name`, only those of that name.
std::vector<Benchmark> list_benchmarks(const Database& database, Id repository,
                                       const std::optional<std::string>& name = {});

/// The stored commit that starts with `prefix`, if there is exactly one.
std::optional<std::string> complete_commit(const Database& database, Id repository,
                                           const std::string& prefix);

/// `commit` itself, or else its nearest first-parent ancestor, that has results.
std::optional<std::string> last_measured(const Database& database, const HistoryScope& scope,
                                         const std::string& commit);

bool is_measured(const Database& database, const HistoryScope& scope, const std::string& commit);

/// The latest `most` measured commits among `commit` and its first-parent ancestors.
History load_history(const Database& database, const HistoryScope& scope, const std::string& commit,
                     std::size_t most, const std::function<bool(const BenchmarkId&)>& wanted);

/// One benchmark's latest `most` values on the default branch, oldest first.
std::vector<Point> load_points(const Database& database, const HistoryScope& scope, Id benchmark,
                               std::size_t most);

/// All the values of each of these stored commits; none for one that the testbed has not measured.
std::vector<ResultSet> load_results(const Database& database, const HistoryScope& scope,
                                    std::span<const Commit> commits);

}  // namespace benchgate::store
