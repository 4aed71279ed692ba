#include "benchmarks/suite/unique_by_key_case.hpp"
#include "tests/kernels/unique_by_key_support.hpp"

namespace benchgate::kernels {

using UniqueByKey = DeviceTest;

TEST_F(UniqueByKey, KeepsTheFirstPairOfEachRun) {
  const Input<std::int64_t> keys({0, 0, 7, 7, 7, 0, 3});
  const Input<float> values({1, 2, 3, 4, 5, 6, 7});
  Poisoned<std::int64_t> kept_keys(7);
  Poisoned<float> kept_values(7);
  Poisoned<std::size_t> count(1);
  unique_by_key<std::int64_t, float>(on_device, {keys.data(), values.data()}, 7,
                                     {kept_keys.data(), kept_values.data()}, count.data());
  EXPECT_EQ(count.written().front(), 4);
  EXPECT_EQ(kept_keys.written(4), (Integers{0, 7, 0, 3}));
  EXPECT_EQ(kept_values.written(4), (Floats{1, 3, 6, 7}));
}

TEST_F(UniqueByKey, MatchesHostAtEverySizeForEveryKey) {
  const auto check = [](std::size_t size, std::size_t skew) {
#define CHECK_KEY(Key, Value) expect_unique_matches_host<Key, Value>(size, 3, skew);
    FOR_EACH_KEY_TYPE(CHECK_KEY, std::int32_t)
#undef CHECK_KEY
  };
  for_each_size(check);
  check(many_tiles, 0);
}

TEST_F(UniqueByKey, MatchesHostForEveryPairOfTypes) {
  // From nothing to drop, to runs that span whole tiles.
  for (const std::size_t max_run : {1, 16, 256, 30'000}) {
#define CHECK_PAIR(Key, Value)                                  \
  {                                                             \
    SCOPED_TRACE(#Key ", " #Value);                             \
    expect_unique_matches_host<Key, Value>(40'001, max_run, 0); \
  }
    FOR_EACH_PAIR_TYPE(CHECK_PAIR)
#undef CHECK_PAIR
  }
}

TEST_F(UniqueByKey, NumberedRunsAreCutOrStretchedToTheSize) {
  const auto numbered = [](const Integers& ends, std::size_t size) {
    Poisoned<std::int64_t> keys(size);
    number_runs(on_device, Input(ends).data(), ends.size(), keys.data(), size);
    return keys.written();
  };
  EXPECT_EQ(numbered({1, 7, 12, 13}, 9), (Integers{0, 1, 1, 1, 1, 1, 1, 2, 2}));
  EXPECT_EQ(numbered({2, 3}, 5), (Integers{0, 0, 1, 1, 1}));
}

TEST_F(UniqueByKey, TheSweepsInputsKeepOnePairInAMeanRun) {
  for (const int max_run : suite::max_runs) {
    suite::UniqueByKeyCase<std::int8_t, float> pairs({20, max_run});
    pairs.run();
    const double mean_run = static_cast<double>(pairs.size) / static_cast<double>(pairs.count.to_vector()[0]);
    EXPECT_NEAR(mean_run / ((max_run + 1) / 2.0), 1, 0.03);
  }
}

}  // namespace benchgate::kernels
