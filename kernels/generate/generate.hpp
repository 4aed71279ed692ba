#pragma once

// Random numbers made inside a kernel, one by each thread. Element i depends only on the seed and on i, so
// every back end makes the same array.

#include <cstddef>
#include <cstdint>

#include "kernels/common/target.hpp"

namespace benchgate::kernels {

/// Output number `index` of the SplitMix64 generator, which can be computed without those before it.
HOST_DEVICE constexpr std::uint64_t random_bits(std::uint64_t seed, std::uint64_t index) {
  std::uint64_t bits = seed + (index + 1) * 0x9e3779b97f4a7c15;
  bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9;
  bits = (bits ^ (bits >> 27)) * 0x94d049bb133111eb;
  return bits ^ (bits >> 31);
}

/// Floats in [low, low + 1).
struct UnitInterval {
  using Value = float;
  float low = 0;

  HOST_DEVICE float operator()(std::uint64_t bits) const {
    return low + static_cast<float>(static_cast<std::int32_t>(bits >> 41)) * 0x1p-23F;
  }
};

/// Integers from `low` to `high` inclusive: at most 2^32 values.
template <class T>
struct IntegerRange {
  using Value = T;
  T low;
  T high;

  HOST_DEVICE T operator()(std::uint64_t bits) const {
    const std::uint64_t values = static_cast<std::uint64_t>(high - low) + 1;
    return static_cast<T>(low + static_cast<T>(((bits >> 32) * values) >> 32));
  }
};

/// For UnitInterval, and IntegerRange of std::uint8_t or std::int64_t.
template <class Distribution>
void generate(Host, Distribution distribution, std::uint64_t seed, typename Distribution::Value* out,
              std::size_t size);
template <class Distribution>
void generate(Gpu, Distribution distribution, std::uint64_t seed, typename Distribution::Value* out,
              std::size_t size);

}  // namespace benchgate::kernels
