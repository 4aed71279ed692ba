#include "kernels/byval/byval.hpp"

#include <functional>

#include "tests/kernels/support.hpp"

namespace benchgate::kernels {
namespace {

struct RandomAddition {
  RandomAddition(std::size_t size, std::size_t skew)
      : a(random_values<float>(size)), b(random_values<float>(size)), left(a), right(b, skew), out(size) {}

  Addition arrays() { return {left.data(), right.data(), out.data()}; }

  void expect_done() const {
    Floats expected(a.size());
    std::transform(a.begin(), a.end(), b.begin(), expected.begin(), std::plus());
    EXPECT_TRUE(matches(out.written(), expected));
  }

  Floats a;
  Floats b;
  Input<float> left;
  Input<float> right;
  Poisoned<float> out;
};

}  // namespace

using Byval = DeviceTest;

TEST_F(Byval, Adds) {
  for_each_size([](std::size_t size, std::size_t skew) {
    RandomAddition addition(size, skew);
    add(on_device, addition.arrays(), size);
    addition.expect_done();
  });
}

TEST_F(Byval, AddsEachSlice) {
  for_each_size([](std::size_t size, std::size_t skew) {
    for (int count = 1; count <= most_slices; ++count) {
      std::vector<RandomAddition> slices;
      std::vector<Addition> additions(count);
      for (Addition& addition : additions) addition = slices.emplace_back(size, skew).arrays();
      add_slices(on_device, additions.data(), count, size);
      for (const RandomAddition& slice : slices) slice.expect_done();
    }
  });
}

}  // namespace benchgate::kernels
