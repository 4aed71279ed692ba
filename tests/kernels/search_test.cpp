#include "kernels/findfirst/findfirst.hpp"
#include "kernels/findmin/findmin.hpp"
#include "kernels/select/select.hpp"
#include "tests/kernels/support.hpp"

namespace benchgate::kernels {
namespace {

using Booleans = std::vector<std::uint8_t>;
using Positions = std::vector<std::size_t>;

template <class T>
Positions found_all(const std::vector<T>& in, std::size_t skew = 0) {
  Poisoned<std::size_t> positions(in.size(), skew);
  Poisoned<std::size_t> count(1);
  find_all(on_device, Input<T>(in, skew).data(), in.size(), positions.data(), count.data());
  return positions.written(count.written().front());
}

template <class T>
void expect_finds_all_as_host(const std::vector<T>& in, std::size_t skew) {
  Positions expected(in.size());
  std::size_t count = 0;
  find_all(on_host, in.data(), in.size(), expected.data(), &count);
  expected.resize(count);
  EXPECT_TRUE(matches(found_all(in, skew), expected));
}

Floats selected(const Floats& in, const Booleans& mask, std::size_t skew = 0) {
  Poisoned<float> out(in.size(), skew);
  Poisoned<std::size_t> count(1);
  select_masked(on_device, Input(in, skew).data(), Input(mask, skew).data(), in.size(), out.data(),
                count.data());
  return out.written(count.written().front());
}

template <class T>
std::size_t found_first(const std::vector<T>& in) {
  Poisoned<std::size_t> position(1);
  find_first(on_device, Input<T>(in).data(), in.size(), position.data());
  return position.written().front();
}

/// Random elements, of which the first that is sought is at `first`.
template <class T>
std::vector<T> first_match_at(std::size_t first, std::size_t size) {
  std::vector<T> values = random_values<T>(size);
  for (std::size_t i = 0; i < first; ++i) values[i] &= ~T{1};
  if (first < size) values[first] |= 1;
  return values;
}

Minimum found_min(const Floats& in) {
  return result_of<float, Minimum>(OVERLOADS(find_min), in, flat(in.size()), 1).front();
}

}  // namespace

bool operator==(const Minimum& a, const Minimum& b) {
  return a.value == b.value && a.position == b.position;
}

using Search = DeviceTest;

TEST_F(Search, FindAllListsTrueAndOddElements) {
  EXPECT_EQ(found_all(Booleans{0, 1, 0, 2}), (Positions{1, 3}));
  EXPECT_EQ(found_all(Integers{-3, 2, 7, 0, -4}), (Positions{0, 2}));
}

TEST_F(Search, FindAllMatchesHost) {
  const auto check = [](std::size_t size, std::size_t skew) {
    expect_finds_all_as_host(random_values<std::uint8_t>(size), skew);
    expect_finds_all_as_host(random_values<std::int64_t>(size), skew);
  };
  for_each_size(check);
  check(many_tiles, 0);
  expect_finds_all_as_host(Booleans(100'003, 1), 0);
  expect_finds_all_as_host(Booleans(100'003, 0), 0);
}

TEST_F(Search, LogicalIndexingKeepsMaskedElements) {
  EXPECT_EQ(selected({1, 2, 3, 4}, {1, 0, 0, 1}), (Floats{1, 4}));
}

TEST_F(Search, LogicalIndexingMatchesHost) {
  for_each_size([](std::size_t size, std::size_t skew) {
    const Floats in = random_values<float>(size);
    const Booleans mask = random_values<std::uint8_t>(size);
    Floats expected(size);
    std::size_t count = 0;
    select_masked(on_host, in.data(), mask.data(), size, expected.data(), &count);
    expected.resize(count);
    EXPECT_TRUE(matches(selected(in, mask, skew), expected));
  });
}

TEST_F(Search, FindFirstFindsAPlantedMatchOrNone) {
  const auto check = [](std::size_t size, std::size_t /*skew*/) {
    for (const std::size_t first :
         {std::size_t{0}, size / 2, size - size / 16, size - (size > 0 ? 1 : 0), size}) {
      const std::size_t expected = first < size ? first : not_found;
      EXPECT_EQ(found_first(first_match_at<std::uint8_t>(first, size)), expected);
      EXPECT_EQ(found_first(first_match_at<std::int64_t>(first, size)), expected);
    }
  };
  for_each_size(check);
  check(2'500'001, 0);  // More than one sweep of the grid.
}

TEST_F(Search, FindMinPrefersNanThenTheFirstOfEquals) {
  EXPECT_EQ(found_min({}), (Minimum{INFINITY, SIZE_MAX}));
  for (const std::size_t size : {10, 50'000}) {
    Floats values(size, INFINITY);
    EXPECT_EQ(found_min(values), (Minimum{INFINITY, 0}));
    values[size / 3] = values[size - 1] = -2;
    EXPECT_EQ(found_min(values), (Minimum{-2, size / 3}));
    values[size / 2] = values[size - 2] = NAN;
    EXPECT_EQ(found_min(values).position, size / 2);
  }
}

TEST_F(Search, FindMinMatchesHost) {
  for_each_axis([](Axis axis, std::size_t skew) {
    expect_matches_host<float, Minimum>(OVERLOADS(find_min), axis, axis.lines(), skew);
  });
}

}  // namespace benchgate::kernels
