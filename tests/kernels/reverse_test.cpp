#include "kernels/reverse/reverse.hpp"

#include "tests/kernels/support.hpp"

namespace benchgate::kernels {

using Reverse = DeviceTest;

TEST_F(Reverse, FlipsOnlyTheChosenAxis) {
  const Floats matrix{1, 2, 3, 4, 5, 6};
  EXPECT_EQ(result_of(OVERLOADS(reverse), matrix, flat(6), 6), (Floats{6, 5, 4, 3, 2, 1}));
  EXPECT_EQ(result_of(OVERLOADS(reverse), matrix, {1, 3, 2}, 6), (Floats{3, 2, 1, 6, 5, 4}));
  EXPECT_EQ(result_of(OVERLOADS(reverse), matrix, {3, 2, 1}, 6), (Floats{4, 5, 6, 1, 2, 3}));
}

TEST_F(Reverse, MatchesHost) {
  for_each_axis([](Axis axis, std::size_t skew) {
    expect_matches_host<float>(OVERLOADS(reverse), axis, axis.size(), skew);
  });
}

TEST_F(Reverse, InPlaceMatchesOutOfPlace) {
  for_each_axis([](Axis axis, std::size_t skew) {
    const Floats in = random_values<float>(axis.size());
    Floats expected(in.size());
    reverse(on_host, in.data(), expected.data(), axis);
    auto data = Poisoned<float>::around(in, skew);
    reverse_in_place(on_device, data.data(), axis);
    EXPECT_TRUE(matches(data.written(), expected));
  });
}

}  // namespace benchgate::kernels
