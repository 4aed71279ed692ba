#pragma once

// A prefix sum across the blocks of one launch, by decoupled look-back. Each block publishes its tile's own
// sum at once, then adds up its predecessors' until it meets one that has published a running total.

#include <cstdint>

#include "benchgate/buffer.hpp"
#include "kernels/common/warp.cuh"

namespace benchgate::kernels {

/// Unsigned long long, since that is what the runtimes' atomics take.
using ChainWord = unsigned long long;

#if defined(BENCHGATE_BACKEND_HIP)

/// AMD GPUs may start blocks in any order, so a block could wait for one that has no room to start.
constexpr bool blocks_start_in_order = false;

__device__ inline ChainWord load_relaxed(const ChainWord* word) {
  return __atomic_load_n(word, __ATOMIC_RELAXED);
}

__device__ inline void store_relaxed(ChainWord* word, ChainWord value) {
  __atomic_store_n(word, value, __ATOMIC_RELAXED);
}

__device__ inline void pause_polling() {
  __builtin_amdgcn_s_sleep(4);
}

#else

constexpr bool blocks_start_in_order = true;

__device__ inline ChainWord load_relaxed(const ChainWord* word) {
  ChainWord value;
  asm volatile("ld.relaxed.gpu.global.u64 %0, [%1];" : "=l"(value) : "l"(word) : "memory");
  return value;
}

__device__ inline void store_relaxed(ChainWord* word, ChainWord value) {
  asm volatile("st.relaxed.gpu.global.u64 [%0], %1;" : : "l"(word), "l"(value) : "memory");
}

__device__ inline void pause_polling() {
  __nanosleep(200);
}

#endif

/// What a kernel sees of the chain. Sums are of type T, and must fit in its low `Bits` bits.
template <class T, int Bits = 8 * sizeof(T)>
class TileChain {
 public:
  /// Each word carries the status beside its share of the value, so no fence has to order the two.
  static constexpr int value_bits = 62;
  static constexpr int words = (Bits + value_bits - 1) / value_bits;

  /// Spaced out, because stores to links that share a memory sector queue behind the blocks that poll it.
  struct alignas(64) Link {
    ChainWord word[words];
  };

  /// Owns the links for one launch, and queues their reset. With no tiles, no block may look back.
  class Links {
   public:
    explicit Links(std::size_t tiles) : links_(tiles > 0 ? tiles + 1 : 0) {
      set_bytes(links_.data(), 0, links_.bytes());
    }
    TileChain chain() { return TileChain(links_.data()); }

   private:
    Buffer<Link> links_;
  };

  /// This block's tile. Every tile before it belongs to a block that has started. For all threads, once.
  __device__ unsigned claim_tile() const {
    if (blocks_start_in_order || links_ == nullptr) return blockIdx.x;
    __shared__ unsigned tile;
    if (threadIdx.x == 0) tile = static_cast<unsigned>(atomicAdd(links_[gridDim.x].word, 1));
    __syncthreads();
    return tile;
  }

  /// Lets later tiles go on. A tile that `starts` a sum has nothing before it. For all threads.
  __device__ void publish(unsigned tile, T own_sum, bool starts) const {
    if (threadIdx.x == 0 && links_ != nullptr) store(tile, starts ? running_total : tile_sum, own_sum);
  }

  /// The sum of the tiles before this one, back to the last that starts a sum. For all threads, once, after
  /// publish(). It is also a barrier.
  __device__ T sum_before(unsigned tile, T own_sum, bool starts) const {
    __shared__ T shared_sum;
    if (static_cast<int>(threadIdx.x) < warp_width()) {
      const T sum = starts ? T{} : look_back(tile);
      if (threadIdx.x == 0) {
        if (!starts) store(tile, running_total, sum + own_sum);
        shared_sum = sum;
      }
    }
    __syncthreads();
    return shared_sum;
  }

 private:
  enum Status : ChainWord { empty, tile_sum, running_total };
  static constexpr ChainWord status_mask = 3;

  struct State {
    ChainWord status;
    T value;
  };

  explicit TileChain(Link* links) : links_(links) {}

  __device__ void store(unsigned tile, Status status, T value) const {
    ChainWord bits = 0;
    memcpy(&bits, &value, sizeof(T));
    for (int w = 0; w < words; ++w)
      store_relaxed(links_[tile].word + w, bits >> (w * value_bits) << 2 | status);
  }

  /// A link whose words disagree is being rewritten, and counts as empty.
  __device__ State load(int tile) const {
    if (tile < 0) return {running_total, T{}};
    State state{};
    ChainWord bits = 0;
    for (int w = 0; w < words; ++w) {
      const ChainWord word = load_relaxed(links_[tile].word + w);
      state.status = w == 0 || state.status == (word & status_mask) ? word & status_mask : ChainWord{empty};
      bits |= word >> 2 << (w * value_bits);
    }
    memcpy(&state.value, &bits, sizeof(T));
    return state;
  }

  /// Each lane of the first warp reads one predecessor, the nearest in lane 0.
  __device__ T look_back(unsigned tile) const {
    T sum{};
    int predecessor = static_cast<int>(tile) - 1 - static_cast<int>(threadIdx.x);
    while (true) {
      const State state = load(predecessor);
      const LaneMask totals = lanes_where(state.status == running_total);
      const LaneMask needed = totals ^ (totals - 1);  // Up to the nearest total, or all if there is none.
      if ((lanes_where(state.status == empty) & needed) != 0) {
        pause_polling();
        continue;
      }
      sum += (needed >> threadIdx.x & 1) != 0 ? state.value : T{};
      if (totals != 0) return warp_sum(sum);
      predecessor -= warp_width();
    }
  }

  Link* links_;  ///< One for each tile, then the counter for claim_tile().
};

}  // namespace benchgate::kernels
