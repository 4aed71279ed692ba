#pragma once

#include <array>
#include <bit>
#include <cstdint>

#include "core/model/sides.hpp"

namespace benchgate {

/// The order of the sides in a round, which is counted from zero.
///
/// The seed picks one of the Rudin–Shapiro sequences. Their spectrum is flat, so no periodic load can keep
/// falling on one side, whatever its period. Taking turns would resonate with one period, and a coin would
/// with any period now and then. The previous side opens, and so shows how long a process should take.
constexpr std::array<Side, 2> order_of_sides(std::uint64_t round, std::uint64_t seed) {
  const int flips = std::popcount(round & (round >> 1U)) + std::popcount(round & (seed | 1U));
  return flips % 2 == 0 ? both_sides : std::array{Side::current, Side::previous};
}

}  // namespace benchgate
