#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "core/model/commit.hpp"
#include "core/model/history.hpp"
#include "core/model/report.hpp"
#include "reporting/store/database.hpp"

namespace benchgate::store {

/// One repository's results on one testbed.
struct HistoryScope {
  Id repository = 0;
  std::string testbed;
};

struct Benchmark {
  Id row = 0;
  BenchmarkId id;
  Metric metric;
};

/// From a commit's own comparison; empty if it has only been the previous side of another's.
struct Outcome {
  std::optional<double> ratio;
  std::optional<Interval> interval;
  std::optional<Verdict> verdict;
};

/// Those that have results, the most recently used first, but those with none on the default branch last.
std::vector<std::string> list_testbeds(const Database& database, Id repository);

std::vector<std::string> list_suites(const Database& database, Id repository);

/// Zero for a testbed that there is none of.
Id testbed_row(const Database& database, const HistoryScope& scope);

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

/// All the values of each of these stored commits; none for one that the testbed has not measured.
std::vector<ResultSet> load_results(const Database& database, const HistoryScope& scope,
                                    std::span<const Commit> commits);

}  // namespace benchgate::store
