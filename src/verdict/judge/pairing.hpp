#pragma once

#include <string>
#include <vector>

#include "core/model/policy.hpp"
#include "verdict/judge/observations.hpp"

namespace benchgate {

/// A benchmark on both sides, or on one. It points into the observations.
struct Pairing {
  /// The current side's id, if it has one.
  BenchmarkId id;
  std::string previous_name;
  Sides<const Observed*> observed;
  /// The two names are aliases of each other, so no rename was needed.
  bool same_identity = false;
};

/// In the order of their ids. An alias joins two rows only if it can mean nothing else. A rename only ever
/// joins a benchmark that would be removed to one that would be new, so that it cannot hide a regression, and
/// does no harm once it has been merged. Of the rows that are left, those that were plainly renamed are
/// joined too.
std::vector<Pairing> pair_up(const Observations& previous, const Observations& current,
                             const Renames& renames);

}  // namespace benchgate
