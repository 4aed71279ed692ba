#pragma once

// Stream compaction in a single pass. A block stages a tile of elements, lists the positions that it keeps,
// learns from the tiles before it where its output starts, and writes the output with adjacent threads on
// adjacent slots. Anything that travels with an element is read only if the element is kept.
//
// A selection has:
//   compares_neighbours         if true, element 0 is always kept
//   keeps(previous, element)    without compares_neighbours, `previous` is meaningless
//   read(element, position)     the item for a kept element
//   write(slot, item)

#include <cstdint>
#include <type_traits>

#include "kernels/common/block.cuh"
#include "kernels/common/grid.cuh"
#include "kernels/common/tile.cuh"
#include "kernels/common/tile_chain.cuh"

namespace benchgate::kernels {

enum class TileKind {
  full,
  small,           ///< The full tile does not fit in shared memory.
  virtual_shared,  ///< Nor does the small one, so the full tile lives in global scratch memory.
};

template <class Element, int Threads, int Items>
struct CompactionTile {
  static constexpr int threads = Threads;
  static constexpr int items = Items;
  static constexpr int size = Threads * Items;
  static_assert(Items <= 64 && size <= 1 << 16, "a thread's flags take one word, and a position 16 bits");

  alignas(pack_bytes) alignas(Element) Element elements[size];
  Element previous;  ///< The last element of the tile before.
  std::uint16_t kept[size];
};

template <class Element>
struct CompactionPlan {
  /// What every GPU gives a block without being asked, less a little for the scan.
  static constexpr std::size_t shared_bytes = 47 << 10;

  static constexpr bool packed = pack_bytes % sizeof(Element) == 0;

  /// Tuned on an H100. Long tiles keep the chain short; narrow elements need more room for `kept`.
  static constexpr int items_per_thread() {
    constexpr int size = sizeof(Element);
    if (!packed) return size < 64 ? 64 / size : 1;
    const int packs = size == 1 ? 3 : size == 2 ? 5 : size == 4 ? 7 : 9;
    return packs * pack_bytes / size;
  }

  using FullTile = CompactionTile<Element, block_threads, items_per_thread()>;
  using SmallTile = CompactionTile<Element, 64, 1>;

  static constexpr TileKind kind = sizeof(FullTile) <= shared_bytes    ? TileKind::full
                                   : sizeof(SmallTile) <= shared_bytes ? TileKind::small
                                                                       : TileKind::virtual_shared;
  using Tile = std::conditional_t<kind == TileKind::small, SmallTile, FullTile>;
};

/// Counts fit in one word of the chain.
using CountChain = TileChain<ChainWord, 62>;

/// A barrier must follow.
template <class Plan, class Element>
__device__ void stage_elements(const Element* in, typename Plan::Tile& tile, int count) {
  using Tile = typename Plan::Tile;
  if constexpr (Plan::packed) {
    static_assert(Plan::kind == TileKind::full);
    load_tile<Tile::threads, Tile::items / Pack<Element>::size>(in, tile.elements, count);
  } else {
    for (int i = static_cast<int>(threadIdx.x); i < count; i += Tile::threads) tile.elements[i] = in[i];
  }
}

/// A bit for each element of this thread's run, set if the selection keeps it.
template <class Plan, class Element, class Selection>
__device__ auto flag_run(const typename Plan::Tile& tile, int count, const Selection& selection) {
  constexpr int items = Plan::Tile::items;
  using Flags = std::conditional_t<(items > 32), unsigned long long, unsigned>;
  const int first = static_cast<int>(threadIdx.x) * items;
  const int valid = smaller(count - first, items);
  const Element* run = tile.elements + first;
  const Element* previous = first > 0 ? run - 1 : &tile.previous;
  Flags flags = 0;
  if constexpr (Plan::packed) {
    constexpr int pack_size = Pack<Element>::size;
    Element last = *previous;
#pragma unroll
    for (int p = 0; p < items / pack_size; ++p) {
      const Pack<Element> pack = as_packs(run)[p];
#pragma unroll
      for (int j = 0; j < pack_size; ++j) {
        if (selection.keeps(last, pack.items[j])) flags |= Flags{1} << (p * pack_size + j);
        last = pack.items[j];
      }
    }
    if (valid < items) flags &= valid > 0 ? (Flags{1} << valid) - 1 : 0;
  } else {
    for (int j = 0; j < valid; ++j) {
      if (selection.keeps(*previous, run[j])) flags |= Flags{1} << j;
      previous = run + j;
    }
  }
  return flags;
}

__device__ inline int count_bits(unsigned bits) {
  return static_cast<int>(__popc(bits));
}

__device__ inline int count_bits(unsigned long long bits) {
  return static_cast<int>(__popcll(bits));
}

/// Writes the tile's `kept` items, from output slot `first_slot` on.
template <class Tile, class Selection>
__device__ void write_kept(const Tile& tile, int kept, std::size_t begin, std::size_t first_slot,
                           const Selection& selection) {
  const auto read = [&](int index) {
    const int position = tile.kept[index];
    return selection.read(tile.elements[position], begin + position);
  };
  // Reading several items before writing any keeps more loads in flight.
  using Item = decltype(read(0));
  constexpr int batch = sizeof(Item) <= 16 ? 8 : sizeof(Item) <= 32 ? 4 : 1;
  for (int first = static_cast<int>(threadIdx.x); first < kept; first += batch * Tile::threads) {
    Item items[batch];
#pragma unroll
    for (int j = 0; j < batch; ++j) {
      if (first + j * Tile::threads < kept) items[j] = read(first + j * Tile::threads);
    }
#pragma unroll
    for (int j = 0; j < batch; ++j) {
      if (first + j * Tile::threads < kept) selection.write(first_slot + first + j * Tile::threads, items[j]);
    }
  }
}

template <class Plan>
__device__ typename Plan::Tile& tile_of_block(typename Plan::Tile* scratch) {
  using Tile = typename Plan::Tile;
  if constexpr (Plan::kind == TileKind::virtual_shared) {
    return scratch[blockIdx.x];
  } else {
    // As bytes, because a __shared__ variable may not have a constructor.
    __shared__ struct alignas(Tile) {
      unsigned char bytes[sizeof(Tile)];
    } storage;
    return reinterpret_cast<Tile&>(storage);
  }
}

template <class Element, class Selection>
__global__ void __launch_bounds__(CompactionPlan<Element>::Tile::threads)
    compact_kernel(const Element* in, std::size_t size, Selection selection, std::size_t* kept_count,
                   CountChain chain, typename CompactionPlan<Element>::Tile* scratch) {
  using Plan = CompactionPlan<Element>;
  using Tile = typename Plan::Tile;
  Tile& tile = tile_of_block<Plan>(scratch);
  const unsigned index = chain.claim_tile();
  const std::size_t begin = std::size_t{index} * Tile::size;
  const auto count = static_cast<int>(smaller<std::size_t>(Tile::size, size - begin));

  const bool loads_previous = Selection::compares_neighbours && threadIdx.x == 0;
  const Element* previous = in + (index > 0 ? begin - 1 : 0);
  if constexpr (Plan::packed) {
    // Asked for before the tile and stored after it, so that the two waits overlap.
    const Element value = loads_previous ? *previous : Element{};
    stage_elements<Plan>(in + begin, tile, count);
    if (loads_previous) tile.previous = value;
  } else {
    if (loads_previous) tile.previous = *previous;
    stage_elements<Plan>(in + begin, tile, count);
  }
  __syncthreads();

  auto flags = flag_run<Plan, Element>(tile, count, selection);
  if (loads_previous && index == 0) flags |= 1;
  const BlockSums<int> kept = block_sums<Tile::threads>(count_bits(flags));
  chain.publish(index, kept.total, index == 0);

  std::uint16_t* entry = tile.kept + kept.before;
  for (int word = 0; word < Tile::items; word += 32) {
    const unsigned first = threadIdx.x * Tile::items + word;
    for (auto bits = static_cast<unsigned>(flags >> word); bits != 0; bits &= bits - 1) {
      *entry++ = static_cast<std::uint16_t>(first + __ffs(static_cast<int>(bits)) - 1);
    }
  }

  const std::size_t first_slot = chain.sum_before(index, kept.total, index == 0);
  write_kept(tile, kept.total, begin, first_slot, selection);
  if (index == gridDim.x - 1 && threadIdx.x == 0) *kept_count = first_slot + kept.total;
}

/// Writes an item for each element that `selection` keeps, in order, and their number to `kept_count`.
template <class Element, class Selection>
void compact(const Element* in, std::size_t size, Selection selection, std::size_t* kept_count) {
  using Plan = CompactionPlan<Element>;
  using Tile = typename Plan::Tile;
  if (size == 0) set_bytes(kept_count, 0, sizeof(*kept_count));
  const std::size_t tiles = divide_up(size, Tile::size);
  CountChain::Links links(tiles > 1 ? tiles : 0);
  Buffer<Tile> scratch(Plan::kind == TileKind::virtual_shared ? tiles : 0);
  launch(compact_kernel<Element, Selection>, tiles, Tile::threads, in, size, selection, kept_count,
         links.chain(), scratch.data());
}

}  // namespace benchgate::kernels
