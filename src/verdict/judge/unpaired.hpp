#pragma once

#include <vector>

#include "core/model/history.hpp"
#include "core/model/policy.hpp"
#include "verdict/judge/draft.hpp"

namespace benchgate {

/// Gives each benchmark the strongest evidence that it has: several processes, its history, the other
/// benchmarks of its sweep, the spread within one process, or two bare numbers. `history` ends at or before
/// the previous commit. `share` is these benchmarks' part of the report's false-alarm rate. Rows that
/// `filters` leave out take none of it, but still show how the others scatter.
std::vector<Draft> weigh_unpaired(const Sides<Observations>& sides, const History& history,
                                  const Policy& policy, double share = 1,
                                  std::span<const std::string> filters = {});

/// The rows that this evidence makes.
std::vector<Row> judge_unpaired(const Sides<Observations>& sides, const History& history,
                                const Policy& policy, double share = 1,
                                std::span<const std::string> filters = {});

}  // namespace benchgate
