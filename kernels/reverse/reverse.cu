#include "kernels/common/grid.cuh"
#include "kernels/common/pack.cuh"
#include "kernels/reverse/reverse.hpp"

namespace benchgate::kernels {
namespace {

__device__ float mirrored(float value) {
  return value;
}

__device__ Pack<float> mirrored(Pack<float> pack) {
  return {{pack.items[3], pack.items[2], pack.items[1], pack.items[0]}};
}

struct MirrorPair {
  std::size_t near;
  std::size_t far;
};

/// Counts through the first `span` elements of every line, and pairs each with its mirror image.
__device__ MirrorPair mirror_pair(std::size_t index, Axis axis, std::size_t span) {
  const std::size_t row = axis.inner == 1 ? index : index / axis.inner;
  const std::size_t o = axis.outer == 1 ? 0 : row / span;
  const std::size_t i = index - row * axis.inner;
  const std::size_t k = row - o * span;
  return {axis.offset(i, k, o), axis.offset(i, axis.length - 1 - k, o)};
}

bool has_lines_of_packs(const float* data, Axis axis) {
  return axis.inner == 1 && axis.length % Pack<float>::size == 0 && is_pack_aligned(data);
}

Axis in_packs(Axis axis) {
  return {1, axis.length / Pack<float>::size, axis.outer};
}

}  // namespace

template <class T>
__global__ void reverse_kernel(const T* __restrict__ in, T* __restrict__ out, Axis axis) {
  // Neighbouring threads take neighbouring elements, so a warp's accesses merge into few transactions.
  for (std::size_t index = thread_index(); index < axis.size(); index += thread_count()) {
    out[index] = mirrored(in[mirror_pair(index, axis, axis.length).far]);
  }
}

template <class T>
__global__ void reverse_in_place_kernel(T* data, Axis axis, std::size_t span) {
  for (std::size_t index = thread_index(); index < axis.lines() * span; index += thread_count()) {
    const MirrorPair pair = mirror_pair(index, axis, span);
    const T near = data[pair.near];
    const T far = data[pair.far];
    data[pair.near] = mirrored(far);
    data[pair.far] = mirrored(near);
  }
}

void reverse(Gpu, const float* in, float* out, Axis axis) {
  if (has_lines_of_packs(in, axis) && is_pack_aligned(out)) {
    const Axis packs = in_packs(axis);
    launch(reverse_kernel<Pack<float>>, blocks_for(packs.size()), block_threads, as_packs(in), as_packs(out),
           packs);
  } else {
    launch(reverse_kernel<float>, blocks_for(axis.size()), block_threads, in, out, axis);
  }
}

void reverse_in_place(Gpu, float* data, Axis axis) {
  if (has_lines_of_packs(data, axis)) {
    const Axis packs = in_packs(axis);
    const std::size_t span = divide_up(packs.length, 2);  // A middle pack is its own mirror image.
    launch(reverse_in_place_kernel<Pack<float>>, blocks_for(packs.lines() * span), block_threads,
           as_packs(data), packs, span);
  } else {
    const std::size_t span = axis.length / 2;
    launch(reverse_in_place_kernel<float>, blocks_for(axis.lines() * span), block_threads, data, axis, span);
  }
}

}  // namespace benchgate::kernels
