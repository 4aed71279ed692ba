#include "kernels/accumulate/accumulate.hpp"

#include "tests/kernels/support.hpp"

namespace benchgate::kernels {

using Accumulate = DeviceTest;

TEST_F(Accumulate, SumsUpToEachElementAlongTheChosenAxis) {
  const Integers matrix{1, 2, 3, 4, 5, -6};
  EXPECT_EQ(result_of(OVERLOADS(accumulate), matrix, flat(6), 6), (Integers{1, 3, 6, 10, 15, 9}));
  EXPECT_EQ(result_of(OVERLOADS(accumulate), matrix, {1, 3, 2}, 6), (Integers{1, 3, 6, 4, 9, 3}));
  EXPECT_EQ(result_of(OVERLOADS(accumulate), matrix, {3, 2, 1}, 6), (Integers{1, 2, 3, 5, 7, -3}));
}

TEST_F(Accumulate, MatchesHost) {
  const auto check = [](Axis axis, std::size_t skew) {
    expect_matches_host<float>(OVERLOADS(accumulate), axis, axis.size(), skew, 1e-5);
    expect_matches_host<std::int64_t>(OVERLOADS(accumulate), axis, axis.size(), skew);
  };
  for_each_axis(check);
  check(flat(many_tiles), 0);
}

TEST_F(Accumulate, WorksInPlace) {
  for_each_axis([](Axis axis, std::size_t skew) {
    Integers values = random_values<std::int64_t>(axis.size());
    auto data = Poisoned<std::int64_t>::around(values, skew);
    accumulate(on_device, data.data(), data.data(), axis);
    accumulate(on_host, Integers(values).data(), values.data(), axis);
    EXPECT_TRUE(matches(data.written(), values));
  });
}

}  // namespace benchgate::kernels
