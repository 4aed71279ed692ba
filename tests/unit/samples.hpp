#pragma once

#include <algorithm>
#include <cmath>
#include <functional>
#include <random>
#include <stdexcept>
#include <string>
#include <vector>

#include <gmock/gmock.h>

#include "core/util/error.hpp"
#include "verdict/rounds/scheduler.hpp"

namespace benchgate::test {

using ::testing::AllOf;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::Not;

using Random = std::mt19937_64;

inline double normal(Random& random, double deviation) {
  return deviation * std::normal_distribution()(random);
}

inline Result result(const std::string& name, double value, const std::string& unit = "ns") {
  return {.id = {.name = name}, .metric = Metric(unit), .value = value};
}

inline const Row& row_named(const std::vector<Row>& rows, const std::string& name) {
  const auto found = std::ranges::find_if(rows, [&](const Row& row) { return row.id.name == name; });
  if (found == rows.end()) throw std::logic_error("no row named " + name);
  return *found;
}

/// What one side's process reports in a round, counted from 0.
using Script = std::function<std::vector<Result>(Side, int)>;

inline std::vector<Row> run_rounds(const Script& script, int max_rounds = 32, const Policy& policy = {}) {
  Scheduler scheduler({{.max_rounds = max_rounds}, policy}, {});
  for (int round = 0; scheduler.next_round(); ++round)
    scheduler.record({.sides = {{{script(Side::previous, round)}}, {{script(Side::current, round)}}}});
  return scheduler.conclude().rows;
}

/// The message of the InputError that `action` throws.
inline std::string complaint(const std::function<void()>& action) {
  try {
    action();
  } catch (const InputError& error) {
    return error.what();
  }
  return "no complaint";
}

}  // namespace benchgate::test
