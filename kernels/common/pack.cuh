#pragma once

#include <cstdint>

#include "kernels/common/target.hpp"

namespace benchgate::kernels {

/// The widest load or store that a thread can make.
constexpr int pack_bytes = 16;

/// Adjacent elements that move in one instruction.
template <class T>
struct alignas(pack_bytes) Pack {
  static_assert(pack_bytes % sizeof(T) == 0);
  static constexpr int size = pack_bytes / sizeof(T);
  T items[size];
};

HOST_DEVICE inline bool is_pack_aligned(const void* address) {
  return reinterpret_cast<std::uintptr_t>(address) % pack_bytes == 0;
}

template <class T>
HOST_DEVICE Pack<T>* as_packs(T* elements) {
  return reinterpret_cast<Pack<T>*>(elements);
}

template <class T>
HOST_DEVICE const Pack<T>* as_packs(const T* elements) {
  return reinterpret_cast<const Pack<T>*>(elements);
}

}  // namespace benchgate::kernels
