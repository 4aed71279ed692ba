#include "kernels/permute/permute.hpp"

#include "tests/kernels/support.hpp"

namespace benchgate::kernels {
namespace {

auto permuting(const Permutation& permutation) {
  return
      [=](auto target, const float* in, float* out, Axis /*axis*/) { permute(target, in, out, permutation); };
}

}  // namespace

using Permute = DeviceTest;

TEST_F(Permute, TakesEachOutputAxisFromTheNamedInputAxis) {
  EXPECT_EQ(result_of(permuting({{3, 2, 1, 1}, {1, 0, 2, 3}}), Floats{1, 2, 3, 4, 5, 6}, flat(6), 6),
            (Floats{1, 4, 2, 5, 3, 6}));
  EXPECT_EQ(result_of(permuting({{2, 2, 2, 1}, {2, 0, 1, 3}}), Floats{0, 1, 2, 3, 4, 5, 6, 7}, flat(8), 8),
            (Floats{0, 4, 1, 5, 2, 6, 3, 7}));
}

TEST_F(Permute, MatchesHostInEveryOrder) {
  const std::vector<Permutation::Sizes> shapes{{0, 3, 2, 1},   {1, 1, 1, 1},   {5, 3, 7, 2},
                                               {63, 65, 1, 1}, {64, 64, 1, 2}, {129, 3, 70, 2},
                                               {66, 2, 1, 128}};
  for (const Permutation::Sizes& extents : shapes) {
    Permutation::Order order{0, 1, 2, 3};
    do {
      SCOPED_TRACE(testing::PrintToString(extents) + " in order " + testing::PrintToString(order));
      const Permutation permutation(extents, order);
      expect_matches_host<float>(permuting(permutation), flat(permutation.size()), permutation.size(), 0);
    } while (std::next_permutation(order.begin(), order.end()));
  }
}

TEST(Permutation, MustNameEachAxisOnce) {
  EXPECT_THROW(Permutation({2, 2, 2, 2}, {0, 1, 1, 3}), std::invalid_argument);
  EXPECT_THROW(Permutation({2, 2, 2, 2}, {1, 2, 3, 4}), std::invalid_argument);
}

}  // namespace benchgate::kernels
