#include "kernels/reduce/reduce.hpp"

#include "tests/kernels/support.hpp"

namespace benchgate::kernels {

using Reduce = DeviceTest;

TEST_F(Reduce, SumsAlongTheChosenAxis) {
  const Integers matrix{1, 2, 3, 4, 5, -6};
  EXPECT_EQ(result_of(OVERLOADS(sum), matrix, flat(6), 1), (Integers{9}));
  EXPECT_EQ(result_of(OVERLOADS(sum), matrix, {1, 3, 2}, 2), (Integers{6, 3}));
  EXPECT_EQ(result_of(OVERLOADS(sum), matrix, {3, 2, 1}, 3), (Integers{5, 7, -3}));
  EXPECT_EQ(result_of(OVERLOADS(sum_incremented), matrix, {1, 3, 2}, 2), (Integers{9, 6}));
}

TEST_F(Reduce, EmptyLinesSumToZero) {
  EXPECT_EQ(result_of(OVERLOADS(sum_incremented), Floats{}, {2, 0, 1}, 2), (Floats{0, 0}));
}

TEST_F(Reduce, MatchesHost) {
  for_each_axis([](Axis axis, std::size_t skew) {
    expect_matches_host<float>(OVERLOADS(sum), axis, axis.lines(), skew, 1e-5);
    expect_matches_host<float>(OVERLOADS(sum_incremented), axis, axis.lines(), skew, 1e-5);
    expect_matches_host<std::int64_t>(OVERLOADS(sum), axis, axis.lines(), skew);
    expect_matches_host<std::int64_t>(OVERLOADS(sum_incremented), axis, axis.lines(), skew);
  });
}

}  // namespace benchgate::kernels
