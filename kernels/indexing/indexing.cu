#include "kernels/common/grid.cuh"
#include "kernels/indexing/indexing.hpp"

namespace benchgate::kernels {

constexpr unsigned indexing_threads = 512;
constexpr unsigned most_items = 4;

/// Each thread copies `items` elements, and loads them all before it stores one.
template <class Allows>
__device__ void copy_items(const float* in, float* out, std::size_t count, unsigned items, Allows allows) {
  const std::size_t first = std::size_t{blockIdx.x} * indexing_threads * items + threadIdx.x;
  float values[most_items];
  bool copies[most_items];
#pragma unroll
  for (std::size_t j = 0; j < most_items; ++j) {
    const std::size_t i = first + j * indexing_threads;
    copies[j] = j < items && i < count && allows(i);
    if (copies[j]) values[j] = in[i];
  }
#pragma unroll
  for (std::size_t j = 0; j < most_items; ++j) {
    if (copies[j]) out[first + j * indexing_threads] = values[j];
  }
}

__global__ void copy_indexed_kernel(const float* in, float* out, std::size_t count, unsigned items) {
  copy_items(in, out, count, items, [](std::size_t /*i*/) { return true; });
}

__global__ void copy_checked_kernel(Span<const float> in, Span<float> out, std::size_t count, unsigned items,
                                    int* out_of_bounds) {
  copy_items(in.data, out.data, count, items, [&](std::size_t i) {
    const bool inside = i < in.size && i < out.size;
    if (!inside) *out_of_bounds = 1;
    return inside;
  });
}

namespace {

struct Shape {
  std::size_t blocks;
  unsigned items;
};

/// One element for each thread, until the GPU is full. From there, one load each cannot keep memory busy.
Shape shape_for(std::size_t count) {
  constexpr std::size_t many = std::size_t{1} << 20;
  const unsigned items = count < many ? 1 : most_items;
  return {divide_up(count, std::size_t{indexing_threads} * items), items};
}

}  // namespace

void copy_indexed(Gpu, const float* in, float* out, std::size_t count) {
  const Shape shape = shape_for(count);
  launch(copy_indexed_kernel, shape.blocks, indexing_threads, in, out, count, shape.items);
}

void copy_checked(Gpu, Span<const float> in, Span<float> out, std::size_t count, int* out_of_bounds) {
  const Shape shape = shape_for(count);
  launch(copy_checked_kernel, shape.blocks, indexing_threads, in, out, count, shape.items, out_of_bounds);
}

}  // namespace benchgate::kernels
