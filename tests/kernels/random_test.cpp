#include "kernels/random/random.hpp"

#include "tests/kernels/support.hpp"

namespace benchgate::kernels {
namespace {

template <class T, class Draw>
std::vector<T> drawn(Draw draw, std::size_t size, std::size_t skew = 0) {
  Poisoned<T> out(size, skew);
  draw(on_device, out.data(), size);
  return out.written();
}

/// A Kolmogorov-Smirnov test, which a true sample fails about once in 10^8 times.
template <class T, class Draw, class Cumulative>
void expect_distribution(Draw draw, Cumulative cumulative) {
  constexpr std::size_t size = 200'001;
  std::vector<T> sample = drawn<T>(draw, size);
  EXPECT_NE(sample, drawn<T>(draw, size)) << "a second call drew the same numbers";
  std::sort(sample.begin(), sample.end());
  double distance = 0;
  for (std::size_t i = 0; i < size; ++i) {
    distance = std::max(distance,
                        std::abs(cumulative(static_cast<double>(sample[i])) - static_cast<double>(i) / size));
  }
  EXPECT_LT(distance * std::sqrt(size), 3.1);
}

}  // namespace

using Random = DeviceTest;

TEST_F(Random, FollowsItsDistribution) {
  expect_distribution<float>(OVERLOADS(random_uniform), [](double x) { return x; });
  expect_distribution<std::int64_t>(OVERLOADS(random_uniform), [](double x) { return x * 0x1p-64 + 0.5; });
  expect_distribution<float>(OVERLOADS(random_normal),
                             [](double x) { return std::erfc(-x / std::sqrt(2)) / 2; });
}

TEST_F(Random, WritesEveryElementAndNoOther) {
  const std::int64_t poison = Poisoned<std::int64_t>(1).written().front();
  for_each_size([&](std::size_t size, std::size_t skew) {
    for (const float x : drawn<float>(OVERLOADS(random_uniform), size, skew)) ASSERT_TRUE(x >= 0 && x <= 1);
    for (const float x : drawn<float>(OVERLOADS(random_normal), size, skew)) ASSERT_LT(std::abs(x), 10);
    for (const auto x : drawn<std::int64_t>(OVERLOADS(random_uniform), size, skew)) ASSERT_NE(x, poison);
  });
}

}  // namespace benchgate::kernels
