#include <stdexcept>

#include "kernels/byval/byval.hpp"
#include "kernels/common/grid.cuh"
#include "kernels/common/pack.cuh"

namespace benchgate::kernels {

__device__ inline void add_elements(Addition addition, std::size_t size) {
  const bool aligned =
      is_pack_aligned(addition.a) && is_pack_aligned(addition.b) && is_pack_aligned(addition.out);
  const std::size_t packs = aligned ? size / Pack<float>::size : 0;
  for (std::size_t p = thread_index(); p < packs; p += thread_count()) {
    Pack<float> sum = as_packs(addition.a)[p];
    const Pack<float> b = as_packs(addition.b)[p];
    for (int j = 0; j < Pack<float>::size; ++j) sum.items[j] += b.items[j];
    as_packs(addition.out)[p] = sum;
  }
  for (std::size_t i = packs * Pack<float>::size + thread_index(); i < size; i += thread_count()) {
    addition.out[i] = addition.a[i] + addition.b[i];
  }
}

__global__ void add_kernel(const float* a, const float* b, float* out, std::size_t size) {
  add_elements({a, b, out}, size);
}

template <int Slices>
struct Additions {
  Addition slices[Slices];
};

// Without this, indexing the argument at run time makes every thread copy it to local memory first.
#if defined(BENCHGATE_BACKEND_CUDA)
#define READ_IN_PLACE __grid_constant__
#else
#define READ_IN_PLACE
#endif

template <int Slices>
__global__ void add_slices_kernel(const READ_IN_PLACE Additions<Slices> additions, std::size_t size) {
  add_elements(additions.slices[blockIdx.y], size);
}

namespace {

std::size_t blocks_for_addition(std::size_t size) {
  return blocks_for(divide_up(size, Pack<float>::size));
}

template <int Slices>
void launch_slices(const Addition* additions, std::size_t size) {
  if (size == 0) return;
  Additions<Slices> by_value{};
  std::copy_n(additions, Slices, by_value.slices);
  const dim3 blocks(static_cast<unsigned>(blocks_for_addition(size)), Slices);
  add_slices_kernel<<<blocks, block_threads, 0, stream()>>>(by_value, size);
  check_launch();
}

}  // namespace

void add(Gpu, Addition addition, std::size_t size) {
  launch(add_kernel, blocks_for_addition(size), block_threads, addition.a, addition.b, addition.out, size);
}

void add_slices(Gpu, const Addition* additions, int slices, std::size_t size) {
  switch (slices) {
    case 1:
      return launch_slices<1>(additions, size);
    case 2:
      return launch_slices<2>(additions, size);
    case most_slices:
      return launch_slices<most_slices>(additions, size);
    default:
      throw std::invalid_argument("add_slices takes 1 to 3 additions");
  }
}

}  // namespace benchgate::kernels
