#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <random>
#include <string>
#include <vector>

#include <gtest/gtest.h>

#include "benchgate/buffer.hpp"
#include "kernels/common/axis.hpp"

namespace benchgate::kernels {

/// Skips, with the reason, where the build is for a GPU and there is none.
class DeviceTest : public testing::Test {
 protected:
  void SetUp() override {
    try {
      device_info();
    } catch (const DeviceError& error) {
      GTEST_SKIP() << error.what();
    }
  }
};

/// Seeded by --gtest_random_seed.
inline std::mt19937_64& random_engine() {
  static std::mt19937_64 engine(testing::UnitTest::GetInstance()->random_seed());
  return engine;
}

/// Floats in [0, 1), booleans as std::uint8_t, or integers wider than 32 bits. Each call draws new ones.
template <class T>
std::vector<T> random_values(std::size_t size) {
  std::mt19937_64& engine = random_engine();
  std::vector<T> values(size);
  for (T& value : values) {
    if constexpr (std::is_same_v<T, float>) {
      value = static_cast<float>(engine() >> 40) * 0x1p-24F;
    } else if constexpr (std::is_same_v<T, std::uint8_t>) {
      value = engine() % 2;
    } else {
      value = static_cast<T>(static_cast<std::int64_t>(engine()) / (1 << 26));
    }
  }
  return values;
}

/// An array on the device, `skew` elements past an aligned address. It ends where its allocation does, so
/// that a memory checker sees a read beyond it.
template <class T>
class Input {
 public:
  explicit Input(const std::vector<T>& values, std::size_t skew = 0)
      : buffer_(skew + values.size()), skew_(skew) {
    copy_bytes(values.data(), buffer_.data() + skew, values.size() * sizeof(T));
    synchronize();
  }

  const T* data() const { return buffer_.data() + skew_; }

 private:
  Buffer<T> buffer_;
  std::size_t skew_;
};

/// An array on the device that starts out as poison, with more of it on either side.
template <class T>
class Poisoned {
 public:
  explicit Poisoned(std::size_t size, std::size_t skew = 0)
      : buffer_(2 * guard + skew + size), first_(guard + skew), size_(size) {
    set_bytes(buffer_.data(), poison, buffer_.bytes());
  }

  /// For kernels that work in place.
  static Poisoned around(const std::vector<T>& values, std::size_t skew = 0) {
    Poisoned array(values.size(), skew);
    copy_bytes(values.data(), array.data(), values.size() * sizeof(T));
    synchronize();
    return array;
  }

  T* data() { return buffer_.data() + first_; }

  /// The first `count` elements. Fails the test if anything else was written.
  std::vector<T> written(std::size_t count) const {
    const std::vector<T> all = buffer_.to_vector();
    const T* first = all.data() + first_;
    const T* last = first + std::min(count, size_);
    EXPECT_TRUE(is_poison(all.data(), first)) << "written before the output";
    EXPECT_TRUE(is_poison(last, all.data() + all.size())) << "written beyond the output";
    return {first, last};
  }

  std::vector<T> written() const { return written(size_); }

 private:
  static constexpr std::size_t guard = 16;
  static constexpr unsigned char poison = 0xfe;  // As a float or an integer, far from any result.

  static bool is_poison(const void* first, const void* last) {
    return std::all_of(static_cast<const unsigned char*>(first), static_cast<const unsigned char*>(last),
                       [](unsigned char byte) { return byte == poison; });
  }

  Buffer<T> buffer_;
  std::size_t first_;
  std::size_t size_;
};

/// Names the first difference. Floats may differ by the relative `tolerance`, and NaN never matches.
template <class T>
testing::AssertionResult matches(const std::vector<T>& actual, const std::vector<T>& expected,
                                 double tolerance = 0) {
  if (actual.size() != expected.size()) {
    return testing::AssertionFailure() << actual.size() << " elements instead of " << expected.size();
  }
  for (std::size_t i = 0; i < actual.size(); ++i) {
    if (actual[i] == expected[i]) continue;
    if constexpr (std::is_floating_point_v<T>) {
      if (std::abs(actual[i] - expected[i]) <= tolerance * std::abs(expected[i])) continue;
    }
    return testing::AssertionFailure()
           << "element " << i << " of " << actual.size() << " is " << testing::PrintToString(actual[i])
           << " instead of " << testing::PrintToString(expected[i]);
  }
  return testing::AssertionSuccess();
}

/// Enough elements for a block to look back over more tiles than a warp has lanes.
inline constexpr std::size_t many_tiles = 1'200'007;

/// Calls `check(size, skew)`, on aligned and unaligned arrays, for the smallest sizes, for odd ones, and for
/// those on and beside each multiple of 1024 up to 16,384, which covers the edges of the kernels' tiles.
template <class Check>
void for_each_size(Check check) {
  std::vector<std::size_t> sizes{0, 1, 2, 3, 4, 12, 31, 32, 33, 255, 256, 257, 511, 512, 513, 100'003};
  for (std::size_t edge = 1024; edge <= 16384; edge += 1024)
    sizes.insert(sizes.end(), {edge - 1, edge, edge + 1});
  for (const std::size_t size : sizes) {
    for (const std::size_t skew : {0, 1}) {
      SCOPED_TRACE("size " + std::to_string(size) + ", skew " + std::to_string(skew));
      check(size, skew);
    }
  }
}

/// Calls `check(axis, skew)` for vectors of those sizes, and for axes that take each path of a kernel.
template <class Check>
void for_each_axis(Check check) {
  for_each_size([&](std::size_t size, std::size_t skew) { check(flat(size), skew); });
  const std::vector<Axis> axes{{0, 40, 2},   {2, 40, 0},    {3, 0, 2},     {1, 0, 5},     {1, 1, 7},
                               {1, 3, 1001}, {1, 12, 5},    {1, 16, 257},  {1, 17, 257},  {1, 512, 9},
                               {1, 1025, 3}, {1, 20001, 3}, {1, 20000, 3}, {2, 1, 3},     {3, 5, 7},
                               {3, 1274, 1}, {3, 1275, 2},  {3, 1276, 1},  {3, 1361, 1},  {3, 30001, 2},
                               {31, 130, 2}, {32, 120, 1},  {33, 121, 2},  {512, 129, 1}, {32, 14401, 1}};
  for (const Axis& axis : axes) {
    SCOPED_TRACE(testing::Message() << "axis " << axis.inner << " x " << axis.length << " x " << axis.outer);
    check(axis, 0);
  }
}

/// Checks `kernel(target, in, out, axis)` on the device against the host, on random input.
template <class T, class Out = T, class Kernel>
void expect_matches_host(Kernel kernel, Axis axis, std::size_t out_size, std::size_t skew,
                         double tolerance = 0) {
  const std::vector<T> in = random_values<T>(axis.size());
  std::vector<Out> expected(out_size);
  kernel(on_host, in.data(), expected.data(), axis);
  Poisoned<Out> out(out_size, skew);
  kernel(on_device, Input<T>(in, skew).data(), out.data(), axis);
  EXPECT_TRUE(matches(out.written(), expected, tolerance));
}

/// What `kernel(on_device, in, out, axis)` writes.
template <class T, class Out = T, class Kernel>
std::vector<Out> result_of(Kernel kernel, const std::vector<T>& in, Axis axis, std::size_t out_size) {
  Poisoned<Out> out(out_size);
  kernel(on_device, Input<T>(in).data(), out.data(), axis);
  return out.written();
}

/// Lets an overloaded kernel be passed as an argument.
#define OVERLOADS(kernel) [](auto... arguments) { kernel(arguments...); }

using Floats = std::vector<float>;
using Integers = std::vector<std::int64_t>;

}  // namespace benchgate::kernels
