#pragma once

#include <type_traits>

#include "kernels/select/compact.cuh"
#include "kernels/unique_by_key/unique_by_key.hpp"

namespace benchgate::kernels {

/// Only the keys are staged. A value is read if its pair is kept, so long runs skip most of that traffic.
template <class Key, class Value>
struct RunHeads {
  static constexpr bool compares_neighbours = true;

  struct Pair {
    Key key;
    Value value;
  };

  const Value* values;
  Pairs<Key, Value> out;

  __device__ bool keeps(const Key& previous, const Key& key) const { return !(previous == key); }
  __device__ Pair read(const Key& key, std::size_t position) const { return {key, values[position]}; }
  __device__ void write(std::size_t slot, const Pair& pair) const {
    out.keys[slot] = pair.key;
    out.values[slot] = pair.value;
  }
};

/// Values are only moved, so types of one size and alignment can share a kernel.
template <class Value>
using MovedAs =
    std::conditional_t<sizeof(Value) == 4 && alignof(Value) == 4, std::int32_t,
                       std::conditional_t<sizeof(Value) == 8 && alignof(Value) == 8, std::int64_t, Value>>;

template <class Key, class Value>
void unique_by_key(Gpu, Pairs<const Key, const Value> in, std::size_t size, Pairs<Key, Value> out,
                   std::size_t* count) {
  using Moved = MovedAs<Value>;
  const RunHeads<Key, Moved> heads{reinterpret_cast<const Moved*>(in.values),
                                   {out.keys, reinterpret_cast<Moved*>(out.values)}};
  compact(in.keys, size, heads, count);
}

}  // namespace benchgate::kernels
