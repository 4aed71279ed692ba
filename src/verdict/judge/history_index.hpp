#pragma once

#include <map>
#include <optional>

#include "core/model/history.hpp"
#include "verdict/judge/draft.hpp"
#include "verdict/stats/forecast.hpp"

namespace benchgate {

/// Finds a row's past in a history: under its own name and earlier ones, and only since the testbed or the
/// sampling last changed. The history must outlive it.
class HistoryIndex {
 public:
  HistoryIndex(const History& history, const Observations& current, const Renames& renames);

  /// Nothing if the past is too short to judge by.
  std::optional<stats::Trajectory> trajectory_of(const Draft& draft) const;

  /// Whether the row changed to or from zero, but has both reached zero and left it before, so that this is
  /// its noise.
  bool is_sometimes_zero(const BenchmarkId& id) const;

 private:
  std::size_t epoch_start(const Series& series) const;

  const History& history_;
  std::multimap<BenchmarkId, const Series*> by_id_;
  std::size_t commits_ = 0;
};

}  // namespace benchgate
