#pragma once

#include <algorithm>
#include <cstddef>

#include "kernels/common/target.hpp"
#include "kernels/device/runtime.cuh"

namespace benchgate::kernels {

constexpr int block_threads = 256;

HOST_DEVICE constexpr std::size_t divide_up(std::size_t dividend, std::size_t divisor) {
  return (dividend + divisor - 1) / divisor;
}

/// std::min is not callable from a CUDA kernel.
template <class T>
HOST_DEVICE constexpr T smaller(T a, T b) {
  return b < a ? b : a;
}

/// A thread for each item, for a kernel that strides over its grid. HIP takes fewer than 2^32 threads.
inline std::size_t blocks_for(std::size_t items) {
  constexpr std::size_t most_threads = std::size_t{1} << 30;
  return divide_up(std::min(items, most_threads), block_threads);
}

__device__ inline std::size_t thread_index() {
  return std::size_t{blockIdx.x} * blockDim.x + threadIdx.x;
}

__device__ inline std::size_t thread_count() {
  return std::size_t{gridDim.x} * blockDim.x;
}

/// Queues a kernel on stream(), and throws if it is refused. No blocks is no work, and no error.
template <class... Parameters, class... Arguments>
void launch(void (*kernel)(Parameters...), std::size_t blocks, dim3 threads, Arguments... arguments) {
  constexpr std::size_t most_blocks = 0x7fffffff;
  if (blocks == 0) return;
  if (blocks > most_blocks) throw DeviceError("a kernel launch failed: the input needs over 2^31 blocks");
  kernel<<<static_cast<unsigned>(blocks), threads, 0, stream()>>>(arguments...);
  check_launch();
}

}  // namespace benchgate::kernels
