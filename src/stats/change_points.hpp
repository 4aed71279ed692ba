#pragma once

#include <span>
#include <vector>

namespace benchgate::stats {

struct Shift {
  /// The last index at the old level, and the first at the new one. Neighbours, for a step.
  std::size_t from = 0;
  std::size_t to = 0;
  double level_before = 0;
  double level_after = 0;
  bool gradual = false;
};

/// The lasting steps and slow creeps in a series of logarithms that are larger than `smallest`, in order.
std::vector<Shift> find_shifts(std::span<const double> series, double smallest);

}  // namespace benchgate::stats
