#include "samples.hpp"
#include "verdict/stats/change_points.hpp"
#include "verdict/stats/estimate.hpp"
#include "verdict/stats/robust.hpp"
#include "verdict/stats/sequential_test.hpp"

namespace benchgate::test {
namespace {

/// How often a 95% interval holds a true change of 0.05. `noise` gives one process's logarithm.
double coverage(std::size_t rounds, const std::function<double(Random&)>& noise) {
  constexpr int trials = 3000;
  Random random(rounds);
  int covered = 0;
  for (int trial = 0; trial < trials; ++trial) {
    std::vector<double> changes(rounds);
    for (double& change : changes) {
      const double first = noise(random);
      const double second = noise(random);
      change = 0.05 + (random() % 2 == 0 ? second - first : first - second);
    }
    const stats::Estimate estimate = stats::paired_change(changes);
    covered += std::abs(estimate.centre - 0.05) <= estimate.margin(0.05) ? 1 : 0;
  }
  return double(covered) / trials;
}

class Coverage : public ::testing::TestWithParam<std::size_t> {
 protected:
  /// Three standard errors below 95%, and not so far above that the interval would be useless.
  static auto is_as_stated() { return AllOf(::testing::Gt(0.938), ::testing::Lt(0.995)); }
};

TEST_P(Coverage, HoldsUnderNormalNoise) {
  EXPECT_THAT(coverage(GetParam(), [](Random& random) { return normal(random, 0.01); }), is_as_stated());
}

TEST_P(Coverage, HoldsUnderHeavyTails) {
  const auto noise = [](Random& random) { return 0.01 * std::student_t_distribution(1.5)(random); };
  EXPECT_THAT(coverage(GetParam(), noise), is_as_stated());
}

TEST_P(Coverage, HoldsUnderTwoModes) {
  const auto noise = [](Random& random) { return normal(random, 0.01) + (random() % 2 == 0 ? 0.26 : 0); };
  EXPECT_THAT(coverage(GetParam(), noise), is_as_stated());
}

TEST_P(Coverage, HoldsUnderDrift) {
  double level = 0;
  const auto noise = [&](Random& random) {
    return (level += 0.01 + normal(random, 0.01)) + normal(random, 0.005);
  };
  EXPECT_THAT(coverage(GetParam(), noise), is_as_stated());
}

INSTANTIATE_TEST_SUITE_P(Rounds, Coverage, ::testing::Values(4, 8, 15, 32));

TEST(Looks, SpendExactlyTheirRateWheneverTheyEnd) {
  for (const int rounds : {2, 4, 5, 32, 100, 1000}) {
    double spent = 0;
    for (int round = 1; round < rounds; ++round)
      spent += stats::is_look(round) ? stats::share_of_look(round, false) : 0;
    EXPECT_GT(stats::share_of_look(rounds, true), 0);
    EXPECT_NEAR(spent + stats::share_of_look(rounds, true), 1, 1e-12);
  }
}

TEST(Robust, AProcessSummaryIgnoresASpikeAndBlendsTwoSpeeds) {
  EXPECT_EQ(stats::process_summary(std::vector<double>{10, 10, 10, 10, 10, 900}), 10);
  EXPECT_EQ(stats::process_summary(std::vector<double>{10, 12, 10, 12, 10, 12}), 11);
}

TEST(Robust, NeighbourNoiseIsUnbiasedAndIgnoresSteps) {
  Random random(1);
  std::vector<double> series(5000);
  for (std::size_t i = 0; i < series.size(); ++i) series[i] = normal(random, 0.02) + (i % 1000 < 500 ? 1 : 0);
  EXPECT_NEAR(stats::neighbour_noise(series), 0.02, 0.001);
}

TEST(TimerTick, IsWhatTheValuesShow) {
  EXPECT_EQ(stats::timer_tick(std::vector<double>{1056, 1088, double(1.12e-3F) * 1e6}), 32);
  EXPECT_EQ(stats::timer_tick(std::vector<double>{2000, 3000}), 1000);
  EXPECT_EQ(stats::timer_tick(std::vector<double>{2000, 2000}), 1);
  EXPECT_EQ(stats::timer_tick(std::vector<double>{0.31, 0.32}), 0);
}

struct SizedShift : stats::Shift {
  double rise = 0;
};

std::vector<SizedShift> shifts_in(std::uint64_t seed, const std::function<double(Random&, double)>& value) {
  Random random(seed);
  std::vector<double> series(150);
  for (std::size_t i = 0; i < series.size(); ++i) series[i] = value(random, double(i)) + normal(random, 0.01);
  std::vector<SizedShift> shifts;
  for (const stats::Shift& shift : stats::find_shifts(series, 0.02))
    shifts.push_back({shift, series[shift.after] - series[shift.before]});
  return shifts;
}

TEST(ChangePoints, FindAStepAmongSpikes) {
  for (std::uint64_t seed = 0; seed < 20; ++seed) {
    const auto shifts = shifts_in(seed, [](Random& /*random*/, double i) {
      return (i >= 90 ? 0.08 : 0) + (int(i) % 17 == 0 ? 0.5 : 0);
    });
    ASSERT_EQ(shifts.size(), 1U) << seed;
    EXPECT_EQ(shifts[0].to, 90U);
    EXPECT_FALSE(shifts[0].gradual);
    EXPECT_TRUE(shifts[0].confirmed);
    // Each level is the median of five values, so this is about three standard errors.
    EXPECT_NEAR(shifts[0].rise, 0.08, 0.025);
  }
}

TEST(ChangePoints, FindAStepInASteadyStretchBesideANoisyOne) {
  for (std::uint64_t seed = 0; seed < 10; ++seed) {
    Random random(seed);
    std::vector<double> series(300);
    for (std::size_t i = 0; i < series.size(); ++i)
      series[i] = normal(random, i < 120 || i >= 200 ? 0.15 : 0.004) + (i >= 160 ? 0.05 : 0);
    const auto shifts = stats::find_shifts(series, 0.02);
    ASSERT_EQ(shifts.size(), 1U) << seed;
    EXPECT_EQ(shifts[0].to, 160U);
  }
}

TEST(ChangePoints, FindACreepThatNoSingleCommitShows) {
  for (std::uint64_t seed = 0; seed < 20; ++seed) {
    const auto shifts =
        shifts_in(seed, [](Random& /*random*/, double i) { return 0.002 * std::clamp(i - 40, 0.0, 70.0); });
    ASSERT_FALSE(shifts.empty()) << seed;
    const auto largest = std::ranges::max(shifts, {}, [](const auto& s) { return s.rise; });
    EXPECT_TRUE(largest.gradual) << seed;
    EXPECT_NEAR(double(largest.from), 40, 25) << seed;
    EXPECT_NEAR(double(largest.to), 110, 25) << seed;
  }
}

TEST(ChangePoints, CallAJumpAStepHoweverRecentItIs) {
  for (std::size_t length = 1; length < 15; ++length) {
    const auto shifts =
        shifts_in(length, [&](Random& /*random*/, double i) { return i + double(length) >= 150 ? 2.3 : 0; });
    ASSERT_EQ(shifts.size(), 1U) << length;
    EXPECT_EQ(shifts[0].to, 150 - length);
    EXPECT_FALSE(shifts[0].gradual);
    EXPECT_EQ(shifts[0].confirmed, length >= stats::shortest_level);
    EXPECT_NEAR(shifts[0].rise, 2.3, 0.04);
  }
}

TEST(ChangePoints, AreRareInNoise) {
  int alarms = 0;
  for (std::uint64_t seed = 0; seed < 100; ++seed) {
    const auto heavy_tails = [](Random& random, double /*i*/) {
      return 0.02 * std::student_t_distribution(2.0)(random);
    };
    const auto two_speeds = [](Random& random, double /*i*/) { return random() % 5 == 0 ? 0.26 : 0; };
    alarms += int(shifts_in(seed, heavy_tails).size() + shifts_in(seed, two_speeds).size());
  }
  EXPECT_LE(alarms, 2);
}

}  // namespace
}  // namespace benchgate::test
