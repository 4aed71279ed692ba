// Arrays of more than 2^31 elements. They are made on the device, and the host checks them piece by piece.

#include "benchmarks/suite/inputs.hpp"
#include "kernels/reduce/reduce.hpp"
#include "kernels/reverse/reverse.hpp"
#include "kernels/unique_by_key/unique_by_key.hpp"
#include "tests/kernels/support.hpp"

namespace benchgate::kernels {
namespace {

constexpr std::size_t piece_size = std::size_t{1} << 21;
constexpr std::size_t odd_size = (std::size_t{1} << 31) + 3'000'001;

template <class T>
std::vector<T> download(const T* first, std::size_t size) {
  std::vector<T> piece(size);
  copy_bytes(first, piece.data(), size * sizeof(T));
  synchronize();
  return piece;
}

template <class Visit>
void for_each_piece(std::size_t size, Visit visit) {
  for (std::size_t begin = 0; begin < size && !testing::Test::HasFailure(); begin += piece_size) {
    visit(begin, std::min(piece_size, size - begin));
  }
}

void expect_reverses(std::size_t size) {
  Buffer<float> in = suite::random_input<float>(size);
  Poisoned<float> out(size);
  reverse(on_device, in.data(), out.data(), flat(size));
  reverse_in_place(on_device, in.data(), flat(size));
  const Buffer<float> original = suite::random_input<float>(size);
  for_each_piece(size, [&](std::size_t begin, std::size_t count) {
    Floats expected = download(original.data() + size - begin - count, count);
    reverse_in_place(on_host, expected.data(), flat(count));
    EXPECT_TRUE(download(out.data() + begin, count) == expected) << "from " << begin;
    EXPECT_TRUE(download(in.data() + begin, count) == expected) << "in place, from " << begin;
  });
}

template <class T>
void expect_sums(double tolerance) {
  const Buffer<T> in = suite::random_input<T>(odd_size);
  Poisoned<T> out(1);
  sum(on_device, in.data(), out.data(), flat(odd_size));
  double expected = 0;
  for_each_piece(odd_size, [&](std::size_t begin, std::size_t count) {
    T part = 0;
    sum(on_host, download(in.data() + begin, count).data(), &part, flat(count));
    expected += static_cast<double>(part);
  });
  EXPECT_TRUE(matches(out.written(), {static_cast<T>(expected)}, tolerance));
}

}  // namespace

using Large = DeviceTest;

TEST_F(Large, ReverseByElement) {
  expect_reverses(odd_size);
}

TEST_F(Large, ReverseByPack) {
  expect_reverses(odd_size + 3);
}

TEST_F(Large, Reduce) {
  expect_sums<float>(1e-5);
  expect_sums<std::int64_t>(0);
}

TEST_F(Large, UniqueByKey) {
  // Random bytes seldom repeat, so the output is past 2^31 as well.
  using Byte = std::int8_t;
  constexpr std::size_t size = odd_size + odd_size / 100;
  const auto random = suite::random_buffer(IntegerRange<std::uint8_t>{0, 255}, 2 * size);
  const auto* keys = reinterpret_cast<const Byte*>(random.data());
  const Byte* values = keys + size;
  Poisoned<Byte> kept_keys(size);
  Poisoned<Byte> kept_values(size);
  Poisoned<std::size_t> kept(1);
  unique_by_key<Byte, Byte>(on_device, {keys, values}, size, {kept_keys.data(), kept_values.data()},
                            kept.data());

  std::size_t slot = 0;
  for_each_piece(size, [&](std::size_t begin, std::size_t count) {
    // A piece starts one pair early, which the host always keeps and the piece before has judged.
    const std::size_t overlap = begin > 0 ? 1 : 0;
    const std::size_t length = overlap + count;
    std::vector<Byte> expected_keys(length);
    std::vector<Byte> expected_values(length);
    std::size_t expected = 0;
    unique_by_key<Byte, Byte>(
        on_host,
        {download(keys + begin - overlap, length).data(), download(values + begin - overlap, length).data()},
        length, {expected_keys.data(), expected_values.data()}, &expected);
    expected -= overlap;
    EXPECT_EQ(
        std::memcmp(download(kept_keys.data() + slot, expected).data(), &expected_keys[overlap], expected),
        0);
    EXPECT_EQ(std::memcmp(download(kept_values.data() + slot, expected).data(), &expected_values[overlap],
                          expected),
              0);
    slot += expected;
  });
  EXPECT_EQ(kept.written().front(), slot);
  EXPECT_GT(slot, std::size_t{1} << 31);
}

}  // namespace benchgate::kernels
