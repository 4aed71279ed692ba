#pragma once

#include <span>
#include <vector>

namespace benchgate::stats {

/// A level has lasted once it holds this many values.
inline constexpr std::size_t shortest_level = 5;

struct Shift {
  /// The last index at the old level, and the first at the new one. Neighbours, for a step.
  std::size_t from = 0;
  std::size_t to = 0;
  /// The indices of the values that stand for the two levels. Each is the middle one of the nearest five on
  /// its side, so a level is always a value that the series really had.
  std::size_t before = 0;
  std::size_t after = 0;
  bool gradual = false;
  /// False for a jump so near the end that its new level has not lasted yet.
  bool confirmed = true;
};

/// The steps and slow creeps in a series of logarithms that are larger than `smallest`, in order.
std::vector<Shift> find_shifts(std::span<const double> series, double smallest);

}  // namespace benchgate::stats
