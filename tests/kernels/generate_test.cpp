#include "kernels/generate/generate.hpp"

#include <numeric>
#include <set>

#include "tests/kernels/support.hpp"

namespace benchgate::kernels {
namespace {

template <class Distribution>
auto generated(Distribution distribution, std::uint64_t seed, std::size_t size) {
  Poisoned<typename Distribution::Value> out(size);
  generate(on_device, distribution, seed, out.data(), size);
  return out.written();
}

template <class Distribution>
void expect_generates_as_host(Distribution distribution, std::size_t size) {
  std::vector<typename Distribution::Value> expected(size);
  generate(on_host, distribution, size, expected.data(), size);
  EXPECT_TRUE(matches(generated(distribution, size, size), expected));
}

}  // namespace

using Generate = DeviceTest;

TEST_F(Generate, FloatsFillTheirInterval) {
  const Floats values = generated(UnitInterval{1}, 7, 100'000);
  EXPECT_GE(*std::min_element(values.begin(), values.end()), 1);
  EXPECT_LT(*std::max_element(values.begin(), values.end()), 2);
  EXPECT_NEAR(std::accumulate(values.begin(), values.end(), 0.0) / 100'000, 1.5, 0.005);
  EXPECT_NE(values, generated(UnitInterval{1}, 8, 100'000));
}

TEST_F(Generate, IntegersIncludeBothEnds) {
  const Integers values = generated(IntegerRange<std::int64_t>{-2, 1}, 7, 1000);
  EXPECT_EQ(std::set(values.begin(), values.end()), (std::set<std::int64_t>{-2, -1, 0, 1}));
}

TEST_F(Generate, MatchesHost) {
  for_each_size([](std::size_t size, std::size_t /*skew*/) {
    expect_generates_as_host(UnitInterval{}, size);
    expect_generates_as_host(IntegerRange<std::uint8_t>{0, 255}, size);
    expect_generates_as_host(IntegerRange<std::int64_t>{-10, 10}, size);
  });
}

}  // namespace benchgate::kernels
