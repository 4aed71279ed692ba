#pragma once

// Reduces the lines of an array with any commutative operation. An operation has:
//   Result                    the type that it works in
//   identity()                the result for an empty line
//   lift(element, position)   one element as a Result
//   operator()(a, b)          two Results as one
// Long lines are cut into parts, and a second launch reduces the parts' results. With no atomics, a float
// sum has the same bits on every run.

#include "benchgate/buffer.hpp"
#include "kernels/common/axis.hpp"
#include "kernels/common/block.cuh"
#include "kernels/common/grid.cuh"
#include "kernels/common/pack.cuh"

namespace benchgate::kernels {

template <class T>
struct Sum {
  using Result = T;
  __device__ static T identity() { return 0; }
  __device__ static T lift(T element, std::size_t /*position*/) { return element; }
  __device__ T operator()(T a, T b) const { return a + b; }
};

/// The operation of a second launch, whose elements are Results already.
template <class Operation>
struct OnParts : Operation {
  using Result = typename Operation::Result;
  __device__ static Result lift(Result part, std::size_t /*position*/) { return part; }
};

/// How each line is cut. The parts' results form an array with the axis {inner, count, outer}.
struct Parts {
  std::size_t count;
  std::size_t length;
};

/// Lays a block over an axis with inner > 1, as rows of adjacent lines, so that its accesses coalesce.
struct Columns {
  unsigned width;     ///< Lines in a block.
  unsigned height;    ///< Threads on each line.
  std::size_t bands;  ///< Blocks side by side that cover `inner`.

  explicit Columns(Axis axis)
      : width(static_cast<unsigned>(std::min<std::size_t>(axis.inner, 32))),
        height(block_threads / width),
        bands(divide_up(axis.inner, width)) {}

  std::size_t blocks(Axis axis, Parts parts) const { return bands * parts.count * axis.outer; }
};

/// Where a thread of such a block works.
struct ColumnThread {
  unsigned row;
  std::size_t i;
  std::size_t part;
  std::size_t o;
  bool active;

  __device__ ColumnThread(Axis axis, Parts parts, Columns columns) {
    const auto bands = static_cast<unsigned>(columns.bands);
    const auto count = static_cast<unsigned>(parts.count);
    row = threadIdx.x / columns.width;
    i = std::size_t{blockIdx.x % bands} * columns.width + threadIdx.x % columns.width;
    part = blockIdx.x / bands % count;
    o = blockIdx.x / bands / count;
    active = row < columns.height && i < axis.inner;
  }
};

/// A thread for each line.
template <class Operation, class T>
__global__ void reduce_short_kernel(const T* __restrict__ in, typename Operation::Result* __restrict__ out,
                                    Axis axis) {
  for (std::size_t line = thread_index(); line < axis.lines(); line += thread_count()) {
    const std::size_t o = axis.inner == 1 ? line : line / axis.inner;
    const std::size_t first = axis.offset(line - o * axis.inner, 0, o);
    auto result = Operation::identity();
    for (unsigned k = 0; k < axis.length; ++k) {
      result = Operation{}(result, Operation::lift(in[first + k * axis.inner], k));
    }
    out[line] = result;
  }
}

/// A block for each part of a line with inner == 1.
template <class Operation, class T>
__global__ void __launch_bounds__(block_threads)
    reduce_contiguous_kernel(const T* __restrict__ in, typename Operation::Result* __restrict__ out,
                             Axis axis, Parts parts) {
  const auto count = static_cast<unsigned>(parts.count);
  const std::size_t begin = blockIdx.x % count * parts.length;
  const std::size_t length = smaller(parts.length, axis.length - begin);
  const T* part = in + axis.offset(0, begin, blockIdx.x / count);

  auto result = Operation::identity();
  const std::size_t packs = is_pack_aligned(part) ? length / Pack<T>::size : 0;
#pragma unroll 4
  for (std::size_t p = threadIdx.x; p < packs; p += block_threads) {
    const Pack<T> pack = as_packs(part)[p];
    for (int j = 0; j < Pack<T>::size; ++j) {
      result = Operation{}(result, Operation::lift(pack.items[j], begin + p * Pack<T>::size + j));
    }
  }
  for (std::size_t k = packs * Pack<T>::size + threadIdx.x; k < length; k += block_threads) {
    result = Operation{}(result, Operation::lift(part[k], begin + k));
  }
  result = block_reduce<block_threads>(result, Operation{});
  if (threadIdx.x == 0) out[blockIdx.x] = result;
}

/// A block for each part of a band of lines.
template <class Operation, class T>
__global__ void __launch_bounds__(block_threads)
    reduce_strided_kernel(const T* __restrict__ in, typename Operation::Result* __restrict__ out, Axis axis,
                          Parts parts, Columns columns) {
  const ColumnThread thread(axis, parts, columns);
  auto result = Operation::identity();
  if (thread.active) {
    const std::size_t end = smaller((thread.part + 1) * parts.length, axis.length);
#pragma unroll 4
    for (std::size_t k = thread.part * parts.length + thread.row; k < end; k += columns.height) {
      result = Operation{}(result, Operation::lift(in[axis.offset(thread.i, k, thread.o)], k));
    }
  }

  __shared__ typename Operation::Result results[block_threads];
  results[threadIdx.x] = result;
  for (unsigned rows = columns.height; rows > 1;) {
    const unsigned kept = (rows + 1) / 2;
    __syncthreads();
    if (thread.row + kept < rows) {
      result = Operation{}(result, results[threadIdx.x + kept * columns.width]);
      results[threadIdx.x] = result;
    }
    rows = kept;
  }
  if (thread.active && thread.row == 0) {
    out[Axis{axis.inner, parts.count, axis.outer}.offset(thread.i, thread.part, thread.o)] = result;
  }
}

/// Writes one result for each part of each line.
template <class Operation, class T>
void reduce_parts(const T* in, typename Operation::Result* out, Axis axis, Parts parts) {
  if (axis.inner == 1) {
    launch(reduce_contiguous_kernel<Operation, T>, parts.count * axis.outer, block_threads, in, out, axis,
           parts);
  } else {
    const Columns columns(axis);
    launch(reduce_strided_kernel<Operation, T>, columns.blocks(axis, parts), block_threads, in, out, axis,
           parts, columns);
  }
}

/// Enough parts to fill a large GPU several times over, but none too small to be worth a block.
inline Parts parts_for_reduction(Axis axis) {
  constexpr std::size_t enough_blocks = 4096;
  constexpr std::size_t least_per_thread = 16;
  const Columns columns(axis);
  const std::size_t step = columns.height * least_per_thread;
  const std::size_t wanted = divide_up(enough_blocks, columns.bands * axis.outer);
  const std::size_t length = divide_up(divide_up(axis.length, wanted), step) * step;
  return {divide_up(axis.length, length), length};
}

template <class Operation, class T>
void reduce_lines(const T* in, typename Operation::Result* out, Axis axis) {
  constexpr std::size_t short_line = 32;
  if (axis.length <= short_line || axis.lines() == 0) {
    launch(reduce_short_kernel<Operation, T>, blocks_for(axis.lines()), block_threads, in, out, axis);
    return;
  }
  const Parts parts = parts_for_reduction(axis);
  if (parts.count == 1) {
    reduce_parts<Operation>(in, out, axis, parts);
    return;
  }
  const Axis of_parts{axis.inner, parts.count, axis.outer};
  Buffer<typename Operation::Result> results(of_parts.size());
  reduce_parts<Operation>(in, results.data(), axis, parts);
  reduce_parts<OnParts<Operation>>(results.data(), out, of_parts, {1, parts.count});
}

}  // namespace benchgate::kernels
