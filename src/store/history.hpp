#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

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
  Id run = 0;
  Testbed testbed;
  double value = 0;
  std::optional<double> ratio;
  std::optional<Verdict> verdict;
};

/// Enters a default-branch run, whose commits must be stored. Its current side replaces that commit's
/// values; its previous side only fills gaps.
void add_to_history(Database& database, Id repository, Id run, const Report& report);

/// Those that have results, the most recently used first.
std::vector<std::string> list_testbeds(const Database& database, Id repository);

/// In order of name. With `name`, only those of that name.
std::vector<Benchmark> list_benchmarks(const Database& database, Id repository,
                                       const std::optional<std::string>& name = {});

/// The stored commit that starts with `prefix`, if there is exactly one.
std::optional<std::string> complete_commit(const Database& database, Id repository,
                                           const std::string& prefix);

/// `commit` itself, or else its nearest first-parent ancestor, that has results.
std::optional<std::string> last_measured(const Database& database, const HistoryScope& scope,
                                         const std::string& commit);

/// The latest `most` measured commits among `commit` and its first-parent ancestors.
History load_history(const Database& database, const HistoryScope& scope, const std::string& commit,
                     std::size_t most, const std::function<bool(const BenchmarkId&)>& wanted);

/// One benchmark's latest `most` values on the default branch, oldest first.
std::vector<Point> load_points(const Database& database, const HistoryScope& scope, Id benchmark,
                               std::size_t most);

}  // namespace benchgate::store
