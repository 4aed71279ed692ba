#pragma once

// The block-level primitives of CUB and rocPRIM under one spelling. Every thread of the block must call
// them, and a second call in one kernel needs a __syncthreads() before it.

#include "kernels/device/runtime.cuh"

#if defined(BENCHGATE_BACKEND_HIP)
#include <rocprim/block/block_reduce.hpp>
#include <rocprim/block/block_scan.hpp>
#else
#include <cub/block/block_reduce.cuh>
#include <cub/block/block_scan.cuh>
#endif

namespace benchgate::kernels {

/// Combines a value from each thread. Only thread 0 gets the result.
template <int Threads, class T, class Combine>
__device__ T block_reduce(T value, Combine combine) {
#if defined(BENCHGATE_BACKEND_HIP)
  using Reduce = rocprim::block_reduce<T, Threads>;
  __shared__ typename Reduce::storage_type storage;
  Reduce().reduce(value, value, storage, combine);
  return value;
#else
  using Reduce = cub::BlockReduce<T, Threads>;
  __shared__ typename Reduce::TempStorage storage;
  return Reduce(storage).Reduce(value, combine);
#endif
}

template <class T>
struct BlockSums {
  T before;  ///< Over the threads before this one.
  T total;
};

template <int Threads, class T>
__device__ BlockSums<T> block_sums(T value) {
  BlockSums<T> sums;
#if defined(BENCHGATE_BACKEND_HIP)
  using Scan = rocprim::block_scan<T, Threads>;
  __shared__ typename Scan::storage_type storage;
  Scan().exclusive_scan(value, sums.before, T{}, sums.total, storage);
#else
  using Scan = cub::BlockScan<T, Threads, cub::BLOCK_SCAN_WARP_SCANS>;
  __shared__ typename Scan::TempStorage storage;
  Scan(storage).ExclusiveSum(value, sums.before, sums.total);
#endif
  return sums;
}

}  // namespace benchgate::kernels
