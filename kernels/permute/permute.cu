#include "kernels/common/grid.cuh"
#include "kernels/permute/permute.hpp"

namespace benchgate::kernels {

constexpr unsigned tile_side = 64;
constexpr unsigned tile_threads = 512;

struct StridedAxis {
  std::size_t extent;
  std::size_t in_stride;
  std::size_t out_stride;
};

/// A stack of planes. `read` is contiguous in the input, and `written` in the output unless `read` is too.
struct Planes {
  StridedAxis read;
  StridedAxis written;
  StridedAxis stack[2];
};

/// A block for each square tile of each plane.
struct PlaneTile {
  std::size_t in_offset = 0;
  std::size_t out_offset = 0;
  unsigned read_extent;
  unsigned written_extent;

  __device__ explicit PlaneTile(const Planes& planes) {
    unsigned rest = blockIdx.x;
    const auto advance = [&](const StridedAxis& axis, unsigned step) {
      const auto steps = static_cast<unsigned>(divide_up(axis.extent, step));
      const std::size_t begin = std::size_t{rest % steps} * step;
      rest /= steps;
      in_offset += begin * axis.in_stride;
      out_offset += begin * axis.out_stride;
      return static_cast<unsigned>(smaller<std::size_t>(step, axis.extent - begin));
    };
    written_extent = advance(planes.written, tile_side);
    read_extent = advance(planes.read, tile_side);
    advance(planes.stack[0], 1);
    advance(planes.stack[1], 1);
  }
};

/// Calls `visit(x, y)` over a `width` by `height` part of a tile, with adjacent threads on adjacent x.
template <class Visit>
__device__ void for_each_cell(unsigned width, unsigned height, Visit visit) {
  if (width == tile_side && height == tile_side) {
#pragma unroll
    for (unsigned y = 0; y < tile_side; y += tile_threads / tile_side) {
      visit(threadIdx.x % tile_side, y + threadIdx.x / tile_side);
    }
  } else {
#pragma unroll 4
    for (unsigned cell = threadIdx.x; cell < width * height; cell += tile_threads) {
      visit(cell % width, cell / width);
    }
  }
}

/// Turns a tile in shared memory, so that both the reads and the writes coalesce.
__global__ void __launch_bounds__(tile_threads)
    transpose_planes_kernel(const float* __restrict__ in, float* __restrict__ out, Planes planes) {
  __shared__ float cells[tile_side][tile_side + 1];  // The padding spreads a column over all the banks.
  const PlaneTile tile(planes);
  for_each_cell(tile.read_extent, tile.written_extent, [&](unsigned r, unsigned w) {
    cells[w][r] = in[tile.in_offset + r + w * planes.written.in_stride];
  });
  __syncthreads();
  for_each_cell(tile.written_extent, tile.read_extent, [&](unsigned w, unsigned r) {
    out[tile.out_offset + w + r * planes.read.out_stride] = cells[w][r];
  });
}

/// For when the first axis stays first.
__global__ void __launch_bounds__(tile_threads)
    move_planes_kernel(const float* __restrict__ in, float* __restrict__ out, Planes planes) {
  const PlaneTile tile(planes);
  for_each_cell(tile.read_extent, tile.written_extent, [&](unsigned r, unsigned w) {
    out[tile.out_offset + r + w * planes.written.out_stride] =
        in[tile.in_offset + r + w * planes.written.in_stride];
  });
}

void permute(Gpu, const float* in, float* out, const Permutation& permutation) {
  const int read_axis = permutation.contiguous_axis();
  const int written_axis = read_axis == 0 ? 1 : 0;
  Planes planes{};
  StridedAxis* next_of_stack = planes.stack;
  std::size_t out_stride = 1;
  for (int d = 0; d < Permutation::rank; ++d) {
    StridedAxis& axis = d == read_axis ? planes.read : d == written_axis ? planes.written : *next_of_stack++;
    axis = {permutation.extents()[d], permutation.input_strides()[d], out_stride};
    out_stride *= axis.extent;
  }
  const std::size_t tiles = divide_up(planes.read.extent, tile_side) *
                            divide_up(planes.written.extent, tile_side) * planes.stack[0].extent *
                            planes.stack[1].extent;
  launch(read_axis == 0 ? move_planes_kernel : transpose_planes_kernel, tiles, tile_threads, in, out, planes);
}

}  // namespace benchgate::kernels
