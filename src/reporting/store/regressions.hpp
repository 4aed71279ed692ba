#pragma once

#include <optional>
#include <vector>

#include "core/model/regression.hpp"
#include "reporting/store/database.hpp"

namespace benchgate::store {

/// Adds it, and gives it its id, if that is zero.
void save_regression(Database& database, Regression& regression);

/// For one that turned out to repeat others.
void remove_regression(Database& database, Id id);

struct RegressionFilter {
  std::optional<Id> id;
  std::optional<Id> before;
  std::optional<RegressionState> state;
  std::optional<std::string> testbed;
  std::optional<std::int64_t> pull_request;
  /// Only those whose range ends on the default branch, deeper than this.
  std::optional<std::int64_t> after_depth;
  std::size_t most = INT32_MAX;
};

/// Newest first.
std::vector<Regression> list_regressions(const Database& database, Id repository,
                                         const RegressionFilter& filter);

std::optional<Regression> find_regression(const Database& database, Id repository, Id id);

/// Of every repository.
std::int64_t count_open_regressions(const Database& database);

}  // namespace benchgate::store
