#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "benchgate/harness.hpp"

namespace benchgate::peers {

inline constexpr std::size_t input_bytes = std::size_t{1} << 30;

struct Times {
  double ours;
  double peer;
};

/// Times the two in turn from a cold cache, several times over, and gives the median seconds of each.
Times race(const Timer::Operation& ours, const Timer::Operation& peer);

struct Result {
  std::string name;
  std::string peer;
  Times times;
  double speed;  ///< Ours as a multiple of the peer's.
  double target;
};

std::vector<Result> race_against_copy();
std::vector<Result> race_against_cub();

/// The 240 combinations with 2^24 and 2^28 elements. The target is for their geometric mean.
std::vector<Result> race_unique_by_key();

}  // namespace benchgate::peers
