#include <rapidcheck.h>

#include "core/model/report_json.hpp"
#include "samples.hpp"
#include "verdict/judge/calibration.hpp"

namespace benchgate::test {
namespace {

using Recording = Sides<std::vector<double>>;

Recording noisy_recording(std::uint64_t seed, double ratio, double noise) {
  Random random(seed);
  Recording recording;
  for (int round = 0; round < 32; ++round) {
    recording.previous.push_back(12'345 * std::exp(normal(random, noise)));
    recording.current.push_back(12'345 * ratio * std::exp(normal(random, noise)));
  }
  return recording;
}

Row replay(const Recording& recording, const std::string& unit = "ns", const Policy& policy = {}) {
  const auto script = [&](Side side, int round) {
    return std::vector{result("a", recording[side][std::size_t(round) % recording[side].size()], unit)};
  };
  return run_rounds(script, 32, policy).at(0);
}

Recording any_recording(std::uint64_t seed) {
  return noisy_recording(seed, 1 + *rc::gen::inRange(-100, 100) / 1000.0, *rc::gen::inRange(1, 60) / 1000.0);
}

TEST(Paired, SwappingTheSidesMirrorsTheVerdict) {
  EXPECT_TRUE(rc::check([](std::uint64_t seed) {
    const Recording recording = any_recording(seed);
    const Row row = replay(recording);
    const Row mirrored = replay({recording.current, recording.previous});
    const Verdict expected = row.verdict == Verdict::regressed  ? Verdict::improved
                             : row.verdict == Verdict::improved ? Verdict::regressed
                                                                : row.verdict;
    RC_ASSERT(name_of(mirrored.verdict) == name_of(expected));
    RC_ASSERT(std::abs(*row.ratio * *mirrored.ratio - 1) < 1e-9);
    RC_ASSERT(std::abs(row.interval->low * mirrored.interval->high - 1) < 1e-9);
  }));
}

TEST(Paired, ChangingTheUnitChangesNothing) {
  EXPECT_TRUE(rc::check([](std::uint64_t seed) {
    Recording recording = any_recording(seed);
    const Row row = replay(recording, "MB");
    for (const Side side : both_sides) {
      for (double& value : recording[side]) value /= 1000;
    }
    const Row rescaled = replay(recording, "GB");
    RC_ASSERT(name_of(rescaled.verdict) == name_of(row.verdict));
    RC_ASSERT(std::abs(rescaled.interval->high / row.interval->high - 1) < 1e-9);
  }));
}

TEST(Paired, AwkwardValuesGiveNoNaNAndNoUnfoundedVerdict) {
  EXPECT_TRUE(rc::check([] {
    const auto values = rc::gen::nonEmpty(rc::gen::container<std::vector<double>>(
        rc::gen::element(0.0, -1.0, 1e-320, 1e-90, 5.0, 5.0, 5.0, 1e90, 1.7e308)));
    const Row row = replay({*values, *values}, *rc::gen::element<std::string>("ns", "B"));
    for (const auto figure : {row.ratio, row.value.previous, row.value.current})
      RC_ASSERT(std::isfinite(figure.value_or(0)));
    if (row.interval)
      RC_ASSERT(row.interval->low > 0 && row.interval->low <= *row.ratio &&
                std::isfinite(row.interval->reach()));
    if (row.metric.is_time() && !row.interval) RC_ASSERT(row.verdict == Verdict::inconclusive);
  }));
}

TEST(Paired, FindsASmallChangeAndRetiresEarlyWhenThereIsNone) {
  const Row slower = replay(noisy_recording(1, 1.04, 0.005));
  EXPECT_EQ(slower.verdict, Verdict::regressed);
  EXPECT_NEAR(*slower.ratio, 1.04, 0.01);
  EXPECT_DOUBLE_EQ(*slower.ratio, *slower.value.current / *slower.value.previous);
  const Row same = replay(noisy_recording(1, 1, 0.002));
  EXPECT_EQ(same.verdict, Verdict::unchanged);
  EXPECT_EQ(same.samples.current.size(), 4U);
}

TEST(Paired, TooMuchNoiseIsInconclusiveAndSaysWhatItCouldHide) {
  const Row row = replay(noisy_recording(1, 1, 0.15));
  EXPECT_EQ(row.verdict, Verdict::inconclusive);
  EXPECT_GT(row.interval->reach(), 0.05);
  EXPECT_THAT(report_to_json({.rows = {row}}), HasSubstr("could_hide"));
}

TEST(Paired, AnExactMetricIsDecidedAtItsThreshold) {
  const Row row = replay({{1000}, {1030}}, "B");
  EXPECT_EQ(row.verdict, Verdict::regressed);
  EXPECT_EQ(row.value.current, 1030);
  EXPECT_EQ(replay({{1000}, {1020}}, "B").verdict, Verdict::unchanged);
  EXPECT_EQ(replay({{0}, {0}}, "B").verdict, Verdict::unchanged);
  EXPECT_EQ(replay({{0}, {16}}, "B").verdict, Verdict::regressed);
}

TEST(Paired, ATimeIsNoMoreExactThanItsTick) {
  EXPECT_EQ(replay({{1024}, {1056}}).verdict, Verdict::inconclusive);
  EXPECT_EQ(replay({{2000}, {3000}}).verdict, Verdict::inconclusive);
  EXPECT_EQ(replay({{1024}, {1120}}).verdict, Verdict::regressed);
  EXPECT_EQ(replay({{2000}, {2000}}).verdict, Verdict::unchanged);
  EXPECT_EQ(replay({{100}, {0}}).verdict, Verdict::inconclusive);
}

TEST(Paired, FourLuckyRoundsOfATwoSpeedBenchmarkAreNotARegression) {
  const Row row =
      replay({{101, 101, 101, 101, 131, 131, 131, 131}, {131, 131, 131, 131, 101, 101, 101, 101}});
  EXPECT_EQ(row.verdict, Verdict::inconclusive);
}

TEST(Paired, AShortBudgetStillFindsALargeChange) {
  for (const int rounds : {1, 2, 3}) {
    const auto script = [](Side side, int round) {
      return std::vector{result("a", (side == Side::current ? 210 : 101) + round)};
    };
    const Row row = run_rounds(script, rounds).at(0);
    EXPECT_EQ(row.verdict, Verdict::regressed) << rounds;
    EXPECT_EQ(row.basis, rounds == 1 ? Basis::threshold : Basis::paired);
  }
}

TEST(Paired, ABenchmarkThatMissesRoundsIsJudgedByTheRest) {
  const auto rows = run_rounds([](Side side, int round) {
    std::vector<Result> results;
    if (side == Side::previous || round != 0) results.push_back(result("once absent", 501));
    if (side == Side::previous || round == 2)
      results.push_back(result("once present", side == Side::current ? 903 : 301));
    return results;
  });
  EXPECT_EQ(row_named(rows, "once absent").verdict, Verdict::unchanged);
  EXPECT_EQ(row_named(rows, "once present").verdict, Verdict::inconclusive);
  EXPECT_EQ(row_named(rows, "once present").ratio, std::nullopt);
}

TEST(Paired, OneErrorInTheBaselineHidesNoRegression) {
  const auto rows = run_rounds([](Side side, int round) {
    Result one = result("a", side == Side::current ? 1503 : 501);
    if (side == Side::previous && round == 1) one.status = Status::failed;
    return std::vector{one};
  });
  EXPECT_EQ(rows.at(0).verdict, Verdict::regressed);
}

TEST(Paired, FailAtReportsASmallRegressionWithoutGatingIt) {
  const Policy policy{.rules = {{.fail_at = 0.2}}};
  EXPECT_FALSE(replay({{101}, {111}}, "ns", policy).gated);
  EXPECT_EQ(replay({{101}, {111}}, "ns", policy).verdict, Verdict::regressed);
  EXPECT_TRUE(replay({{101}, {131}}, "ns", policy).gated);
}

TEST(Calibration, PromisesAChangeThatIsThenFound) {
  PairedTrial trial({}, 1, {32, Seconds::max(), false});
  const Recording quiet = noisy_recording(1, 1, 0.03);
  const Recording loud = noisy_recording(2, 1, 0.3);
  for (std::size_t round = 0; round < 32; ++round) {
    Sides<ResultSet> results;
    for (const Side side : both_sides)
      results[side] = {{result("loud", loud[side][round]), result("quiet", quiet[side][round])}};
    trial.add_round(results);
  }
  const Calibration calibration = calibrate({.rows = trial.conclude()});
  EXPECT_TRUE(calibration.benchmarks.at(0).too_noisy);
  ASSERT_FALSE(calibration.benchmarks.at(1).too_noisy);
  int found = 0;
  for (std::uint64_t seed = 0; seed < 200; ++seed) {
    found += replay(noisy_recording(seed, 1 + *calibration.benchmarks[1].smallest_change, 0.03)).verdict ==
                     Verdict::regressed
                 ? 1
                 : 0;
  }
  EXPECT_GT(found, 150);
}

}  // namespace
}  // namespace benchgate::test
