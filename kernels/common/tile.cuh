#pragma once

// Moves a tile between global and shared memory, with neighbouring threads on neighbouring addresses. A
// thread can then work on a run of adjacent packs. With an odd number in each run, no two share a bank.

#include "kernels/common/pack.cuh"
#include "kernels/device/runtime.cuh"

#if defined(BENCHGATE_BACKEND_CUDA)
#include <cuda_pipeline_primitives.h>
#endif

namespace benchgate::kernels {

/// Copies `count` elements, at most `Packs` packs for each thread. A barrier must follow.
template <int Threads, int Packs, class T>
__device__ void load_tile(const T* in, T* tile, int count) {
  const int packs = is_pack_aligned(in) ? count / Pack<T>::size : 0;
#pragma unroll
  for (int j = 0; j < Packs; ++j) {
    const int p = j * Threads + static_cast<int>(threadIdx.x);
    if (p >= packs) break;
#if defined(BENCHGATE_BACKEND_CUDA)
    // Bypassing the registers keeps the whole tile in flight, and leaves room for more blocks.
    __pipeline_memcpy_async(as_packs(tile) + p, as_packs(in) + p, pack_bytes);
#else
    as_packs(tile)[p] = as_packs(in)[p];
#endif
  }
  for (int i = packs * Pack<T>::size + static_cast<int>(threadIdx.x); i < count; i += Threads)
    tile[i] = in[i];
#if defined(BENCHGATE_BACKEND_CUDA)
  __pipeline_commit();
  __pipeline_wait_prior(0);
#endif
}

/// A barrier must come first.
template <int Threads, int Packs, class T>
__device__ void store_tile(const T* tile, T* out, int count) {
  const int packs = is_pack_aligned(out) ? count / Pack<T>::size : 0;
#pragma unroll
  for (int j = 0; j < Packs; ++j) {
    const int p = j * Threads + static_cast<int>(threadIdx.x);
    if (p < packs) as_packs(out)[p] = as_packs(tile)[p];
  }
  for (int i = packs * Pack<T>::size + static_cast<int>(threadIdx.x); i < count; i += Threads)
    out[i] = tile[i];
}

}  // namespace benchgate::kernels
