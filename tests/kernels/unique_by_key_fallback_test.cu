#include "kernels/unique_by_key/unique_by_key.cuh"
#include "tests/kernels/unique_by_key_support.hpp"

namespace benchgate::kernels {

template <int Words>
struct Huge {
  std::uint32_t words[Words];

  HOST_DEVICE bool operator==(const Huge& other) const {
    for (int i = 0; i < Words; ++i) {
      if (words[i] != other.words[i]) return false;
    }
    return true;
  }
};

template <class Key, class Value>
void expect_matches_host_in(TileKind kind) {
  EXPECT_EQ(CompactionPlan<Key>::kind, kind);
  constexpr std::size_t tile = CompactionPlan<Key>::Tile::size;
  for (const std::size_t size : {std::size_t{0}, std::size_t{1}, tile - 1, tile, tile + 1, 40 * tile + 7}) {
    SCOPED_TRACE(size);
    expect_unique_matches_host<Key, Value>(size, 3, 0);
  }
}

using UniqueByKeyFallback = DeviceTest;

TEST_F(UniqueByKeyFallback, OddKeysAndHugeValuesKeepTheFullTile) {
  expect_matches_host_in<Huge<3>, Huge<256>>(TileKind::full);
}

TEST_F(UniqueByKeyFallback, LargeKeysTakeTheSmallTile) {
  expect_matches_host_in<Huge<128>, std::int16_t>(TileKind::small);
}

TEST_F(UniqueByKeyFallback, HugeKeysTakeVirtualSharedMemory) {
  expect_matches_host_in<Huge<256>, Huge<64>>(TileKind::virtual_shared);
}

}  // namespace benchgate::kernels
