#include "kernels/sort/sort.hpp"

#include "tests/kernels/support.hpp"

namespace benchgate::kernels {

const auto sorting = [](auto target, const float* in, float* out, Axis axis) {
  sort(target, in, out, axis.size());
};

using Sort = DeviceTest;

TEST_F(Sort, Rises) {
  EXPECT_EQ(result_of(sorting, Floats{2, -1, INFINITY, 2, -3.5}, flat(5), 5),
            (Floats{-3.5, -1, 2, 2, INFINITY}));
}

TEST_F(Sort, MatchesHost) {
  for_each_size([](std::size_t size, std::size_t skew) {
    expect_matches_host<float>(sorting, flat(size), size, skew);
  });
}

}  // namespace benchgate::kernels
