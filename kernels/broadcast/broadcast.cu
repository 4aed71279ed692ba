#include "kernels/broadcast/broadcast.hpp"
#include "kernels/common/grid.cuh"
#include "kernels/common/pack.cuh"

namespace benchgate::kernels {

__global__ void broadcast_kernel(float value, float* out, std::size_t size) {
  const std::size_t packs = is_pack_aligned(out) ? size / Pack<float>::size : 0;
  for (std::size_t i = thread_index(); i < packs; i += thread_count()) {
    as_packs(out)[i] = {{value, value, value, value}};
  }
  for (std::size_t i = packs * Pack<float>::size + thread_index(); i < size; i += thread_count()) {
    out[i] = value;
  }
}

void broadcast(Gpu, float value, float* out, std::size_t size) {
  launch(broadcast_kernel, blocks_for(divide_up(size, Pack<float>::size)), block_threads, value, out, size);
}

}  // namespace benchgate::kernels
