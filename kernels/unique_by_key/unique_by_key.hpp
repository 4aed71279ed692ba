#pragma once

#include <cstddef>
#include <cstdint>

#include "kernels/common/target.hpp"

namespace benchgate::kernels {

using Int128 = __int128_t;

/// Laid out as the GPU libraries' complex floats are.
struct alignas(8) ComplexFloat {
  float real;
  float imaginary;
};

template <class Key, class Value>
struct Pairs {
  Key* keys;
  Value* values;
};

/// Keeps the first pair of each run of equal keys, and writes their number to `count`. `out` must not overlap
/// `in`. The library has the types of FOR_EACH_PAIR_TYPE; for others on a GPU, include unique_by_key.cuh.
template <class Key, class Value>
void unique_by_key(Gpu, Pairs<const Key, const Value> in, std::size_t size, Pairs<Key, Value> out,
                   std::size_t* count);

template <class Key, class Value>
void unique_by_key(Host, Pairs<const Key, const Value> in, std::size_t size, Pairs<Key, Value> out,
                   std::size_t* count) {
  std::size_t kept = 0;
  for (std::size_t i = 0; i < size; ++i) {
    if (i > 0 && in.keys[i - 1] == in.keys[i]) continue;
    out.keys[kept] = in.keys[i];
    out.values[kept] = in.values[i];
    ++kept;
  }
  *count = kept;
}

// clang-format off
#define FOR_EACH_KEY_TYPE(X, Value) \
  X(std::int8_t, Value) X(std::int16_t, Value) X(std::int32_t, Value) X(std::int64_t, Value) \
  X(kernels::Int128, Value)

/// Expands to X(Key, Value) for each of the 40 pairs of types.
#define FOR_EACH_PAIR_TYPE(X) \
  FOR_EACH_KEY_TYPE(X, std::int8_t) FOR_EACH_KEY_TYPE(X, std::int16_t) FOR_EACH_KEY_TYPE(X, std::int32_t) \
  FOR_EACH_KEY_TYPE(X, std::int64_t) FOR_EACH_KEY_TYPE(X, kernels::Int128) FOR_EACH_KEY_TYPE(X, float) \
  FOR_EACH_KEY_TYPE(X, double) FOR_EACH_KEY_TYPE(X, kernels::ComplexFloat)
// clang-format on

}  // namespace benchgate::kernels
