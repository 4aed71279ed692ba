#include "kernels/common/block.cuh"
#include "kernels/common/grid.cuh"
#include "kernels/common/sought.hpp"
#include "kernels/findfirst/findfirst.hpp"

namespace benchgate::kernels {

constexpr int items_per_step = 8;
constexpr std::size_t step_size = std::size_t{block_threads} * items_per_step;

using Position = unsigned long long;  // What atomicMin takes.

struct Earlier {
  __device__ Position operator()(Position a, Position b) const { return smaller(a, b); }
};

/// The grid sweeps the array from the front. A block leaves once it, or a block before it, has a match.
template <class T>
__global__ void __launch_bounds__(block_threads)
    find_first_kernel(const T* in, std::size_t size, Position* first) {
  Position found = not_found;
  for (std::size_t begin = blockIdx.x * step_size; begin < size; begin += gridDim.x * step_size) {
#pragma unroll
    for (int j = 0; j < items_per_step; ++j) {
      const Position position = begin + std::size_t{block_threads} * j + threadIdx.x;
      if (position < size && is_sought(in[position])) found = smaller(found, position);
    }
    const bool overtaken = threadIdx.x == 0 && *static_cast<volatile Position*>(first) < begin;
    if (__syncthreads_or(found != not_found || overtaken) != 0) break;
  }
  found = block_reduce<block_threads>(found, Earlier{});
  if (threadIdx.x == 0 && found != not_found) atomicMin(first, found);
}

template <class T>
void find_first(Gpu, const T* in, std::size_t size, std::size_t* position) {
  constexpr std::size_t resident_blocks = 1024;
  set_bytes(position, 0xff, sizeof(*position));
  launch(find_first_kernel<T>, std::min(divide_up(size, step_size), resident_blocks), block_threads, in, size,
         reinterpret_cast<Position*>(position));
}

template void find_first(Gpu, const std::uint8_t*, std::size_t, std::size_t*);
template void find_first(Gpu, const std::int64_t*, std::size_t, std::size_t*);

}  // namespace benchgate::kernels
