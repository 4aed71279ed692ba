#include "kernels/indexing/indexing.hpp"

#include "tests/kernels/support.hpp"

namespace benchgate::kernels {
namespace {

/// Asks for `count` elements, of which the arrays may hold fewer.
void expect_checked_copy(std::size_t in_size, std::size_t out_size, std::size_t count) {
  Floats in = random_values<float>(in_size);
  Poisoned<float> out(out_size);
  auto out_of_bounds = Poisoned<int>::around({0});
  copy_checked(on_device, {Input(in).data(), in_size}, {out.data(), out_size}, count, out_of_bounds.data());
  in.resize(std::min({in_size, out_size, count}));
  EXPECT_TRUE(matches(out.written(in.size()), in));
  EXPECT_EQ(out_of_bounds.written().front(), in.size() < count ? 1 : 0);
}

}  // namespace

using Indexing = DeviceTest;

TEST_F(Indexing, CopiesEveryElement) {
  const auto check = [](std::size_t size, std::size_t skew) {
    const Floats in = random_values<float>(size);
    Poisoned<float> out(size, skew);
    copy_indexed(on_device, Input(in, skew).data(), out.data(), size);
    EXPECT_TRUE(matches(out.written(), in));
    expect_checked_copy(size, size, size);
  };
  for_each_size(check);
  check(many_tiles, 0);
}

TEST_F(Indexing, TheCheckedCopyStopsAtEitherBoundAndSaysSo) {
  expect_checked_copy(999, 1000, 1000);
  expect_checked_copy(1000, 999, 1000);
  expect_checked_copy(1000, 1000, 999);
}

}  // namespace benchgate::kernels
