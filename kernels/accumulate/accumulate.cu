#include <cstdint>

#include "kernels/accumulate/accumulate.hpp"
#include "kernels/common/tile.cuh"
#include "kernels/common/tile_chain.cuh"
#include "kernels/reduce/reduce.cuh"

namespace benchgate::kernels {

/// Lines this short get one thread each.
constexpr int short_line = 16;

/// Elements that each thread takes from a strided line. Odd, to spread the threads over the banks.
constexpr std::size_t strided_run = 15;

/// For inner == 1. The block's lines pass through shared memory, so that global accesses coalesce.
template <class T>
__global__ void __launch_bounds__(block_threads) accumulate_short_kernel(const T* in, T* out, Axis axis) {
  constexpr int packs = short_line / Pack<T>::size;
  __shared__ Pack<T> storage[block_threads * packs];
  T* tile = storage->items;
  const std::size_t first_line = std::size_t{blockIdx.x} * block_threads;
  const auto length = static_cast<int>(axis.length);
  const auto lines = static_cast<int>(smaller<std::size_t>(block_threads, axis.outer - first_line));

  load_tile<block_threads, packs>(in + first_line * length, tile, lines * length);
  __syncthreads();
  if (static_cast<int>(threadIdx.x) < lines) {
    T* line = tile + threadIdx.x * length;
    for (int k = 1; k < length; ++k) line[k] += line[k - 1];
  }
  __syncthreads();
  store_tile<block_threads, packs>(tile, out + first_line * length, lines * length);
}

/// For inner == 1, in a single pass: a block for each tile of each line.
template <class T, int Threads, int Packs>
__global__ void __launch_bounds__(Threads)
    accumulate_contiguous_kernel(const T* in, T* out, Axis axis, unsigned tiles_per_line,
                                 TileChain<T> chain) {
  constexpr std::size_t tile_size = Threads * Packs * Pack<T>::size;
  __shared__ Pack<T> storage[Threads * Packs];
  const unsigned tile = chain.claim_tile();
  const std::size_t begin = tile % tiles_per_line * tile_size;
  const std::size_t offset = axis.offset(0, begin, tile / tiles_per_line);
  const auto count = static_cast<int>(smaller(tile_size, axis.length - begin));

  // What lies beyond `count` is summed too, but reaches only sums that are never stored.
  load_tile<Threads, Packs>(in + offset, storage->items, count);
  __syncthreads();
  Pack<T>* run = storage + threadIdx.x * Packs;
  T run_sum = 0;
#pragma unroll
  for (int p = 0; p < Packs; ++p) {
    const Pack<T> pack = run[p];
    for (const T item : pack.items) run_sum += item;
  }

  const BlockSums<T> sums = block_sums<Threads>(run_sum);
  chain.publish(tile, sums.total, begin == 0);
  const T carry = chain.sum_before(tile, sums.total, begin == 0);

  // The carry is added last, or a large one would swallow small floats one by one.
  T running = sums.before;
#pragma unroll
  for (int p = 0; p < Packs; ++p) {
    Pack<T> pack = run[p];
    for (T& item : pack.items) {
      running += item;
      item = carry + running;
    }
    run[p] = pack;
  }
  __syncthreads();
  store_tile<Threads, Packs>(storage->items, out + offset, count);
}

/// For inner > 1: a block for each part of a band of lines. `part_totals` holds the running total at the end
/// of each part, and is not read if there is only one.
template <class T>
__global__ void __launch_bounds__(block_threads)
    accumulate_strided_kernel(const T* in, T* out, Axis axis, Parts parts, Columns columns,
                              const T* part_totals) {
  __shared__ T tile[block_threads * strided_run];
  __shared__ T run_totals[block_threads];
  const ColumnThread thread(axis, parts, columns);
  const unsigned row_stride = columns.width * columns.height;
  const std::size_t first_k = thread.part * parts.length + thread.row;
  const std::size_t first = axis.offset(thread.i, first_k, thread.o);
  const std::size_t step = columns.height * axis.inner;

  if (thread.active) {
    T loaded[strided_run];  // All loads go out before the first is waited for.
#pragma unroll
    for (std::size_t j = 0; j < strided_run; ++j) {
      loaded[j] = first_k + j * columns.height < axis.length ? in[first + j * step] : 0;
    }
#pragma unroll
    for (std::size_t j = 0; j < strided_run; ++j) tile[j * row_stride + threadIdx.x] = loaded[j];
  }
  __syncthreads();

  T* run = tile + thread.row * strided_run * columns.width + threadIdx.x % columns.width;
  T total = 0;
  if (thread.active) {
    for (std::size_t j = 0; j < strided_run; ++j) total += run[j * columns.width];
  }
  // CUB and rocPRIM scan one sequence for each block, and here there is one for each column.
  T before = 0;
  for (unsigned distance = 1; distance < columns.height; distance *= 2) {
    run_totals[threadIdx.x] = before + total;
    __syncthreads();
    if (thread.row >= distance) before += run_totals[threadIdx.x - distance * columns.width];
    __syncthreads();
  }
  if (thread.active) {
    const Axis of_parts{axis.inner, parts.count, axis.outer};
    const T carry = thread.part > 0 ? part_totals[of_parts.offset(thread.i, thread.part - 1, thread.o)] : 0;
    for (std::size_t j = 0; j < strided_run; ++j) {
      before += run[j * columns.width];
      run[j * columns.width] = carry + before;
    }
  }
  __syncthreads();

#pragma unroll
  for (std::size_t j = 0; j < strided_run; ++j) {
    if (thread.active && first_k + j * columns.height < axis.length) {
      out[first + j * step] = tile[j * row_stride + threadIdx.x];
    }
  }
}

namespace {

template <int Threads, int Packs, class T>
void accumulate_contiguous(const T* in, T* out, Axis axis) {
  const std::size_t tiles_per_line = divide_up(axis.length, std::size_t{Threads} * Packs * Pack<T>::size);
  const std::size_t tiles = tiles_per_line * axis.outer;
  typename TileChain<T>::Links links(tiles_per_line > 1 ? tiles : 0);
  launch(accumulate_contiguous_kernel<T, Threads, Packs>, tiles, Threads, in, out, axis,
         static_cast<unsigned>(tiles_per_line), links.chain());
}

template <class T>
void accumulate_strided(const T* in, T* out, Axis axis) {
  const Columns columns(axis);
  const std::size_t part_length = std::size_t{columns.height} * strided_run;
  const Parts parts{divide_up(axis.length, part_length), part_length};
  const Axis of_parts{axis.inner, parts.count, axis.outer};
  Buffer<T> part_totals(parts.count > 1 ? of_parts.size() : 0);
  if (parts.count > 1) {
    reduce_parts<Sum<T>>(in, part_totals.data(), axis, parts);
    accumulate_strided(part_totals.data(), part_totals.data(), of_parts);
  }
  launch(accumulate_strided_kernel<T>, columns.blocks(axis, parts), block_threads, in, out, axis, parts,
         columns, part_totals.data());
}

}  // namespace

template <class T>
void accumulate(Gpu, const T* in, T* out, Axis axis) {
  constexpr std::size_t medium_line = 1024;
  if (axis.size() == 0) return;
  if (axis.inner > 1) {
    accumulate_strided(in, out, axis);
  } else if (axis.length <= short_line) {
    launch(accumulate_short_kernel<T>, divide_up(axis.outer, block_threads), block_threads, in, out, axis);
  } else if (axis.length <= medium_line) {
    accumulate_contiguous<128, 3>(in, out, axis);
  } else {
    accumulate_contiguous<256, 11>(in, out, axis);  // The longest tile that fits in 48 KiB.
  }
}

template void accumulate(Gpu, const float*, float*, Axis);
template void accumulate(Gpu, const std::int64_t*, std::int64_t*, Axis);

}  // namespace benchgate::kernels
