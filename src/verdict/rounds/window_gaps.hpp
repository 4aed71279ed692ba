#pragma once

#include <map>
#include <span>

#include "verdict/judge/pairing.hpp"

namespace benchgate {

/// How a longer window differs from a benchmark's short rounds.
enum class WindowGap {
  /// The current side compares worse than in short rounds, or better.
  worse,
  better,
  /// Both sides are far cheaper, so short rounds mostly measure something that happens once.
  diluted,
  /// It fails on the current side only.
  failed,
};

/// The benchmarks whose one window on each side differs from their short rounds by more than those rounds'
/// noise explains. `pairings` are those of the short rounds. That is a reason to look again, and no evidence.
std::map<BenchmarkId, WindowGap> find_window_gaps(std::span<const Pairing> pairings,
                                                  const Sides<ResultSet>& window, const Policy& policy);

}  // namespace benchgate
