#pragma once

// Operations across a warp, which is 32 lanes wide on NVIDIA and 32 or 64 on AMD. All lanes must call them.

#include "kernels/device/runtime.cuh"

namespace benchgate::kernels {

/// A bit for each lane.
using LaneMask = unsigned long long;

#if defined(BENCHGATE_BACKEND_HIP)

__device__ inline int warp_width() {
  return warpSize;
}

__device__ inline LaneMask lanes_where(bool condition) {
  return __ballot(condition);
}

template <class T>
__device__ T swap_lanes(T value, int distance) {
  return __shfl_xor(value, distance);
}

#else

__device__ constexpr int warp_width() {
  return 32;
}

__device__ inline LaneMask lanes_where(bool condition) {
  return __ballot_sync(~0U, condition);
}

template <class T>
__device__ T swap_lanes(T value, int distance) {
  return __shfl_xor_sync(~0U, value, distance);
}

#endif

/// Every lane gets the result.
template <class T>
__device__ T warp_sum(T value) {
#pragma unroll
  for (int distance = 1; distance < warp_width(); distance *= 2) value += swap_lanes(value, distance);
  return value;
}

}  // namespace benchgate::kernels
