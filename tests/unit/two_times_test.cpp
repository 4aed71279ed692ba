// A benchmark whose own timer mostly reads the launching, and that has a time on the GPU too.

#include <gmock/gmock.h>

#include "reporting/render/headline.hpp"
#include "reporting/render/render.hpp"
#include "simulated_suite.hpp"
#include "verdict/judge/conclusion.hpp"

namespace benchgate::test {
namespace {

/// Twelve such benchmarks, of which the first has changed by these ratios.
Report launch_bound_report(double on_host, double on_gpu, std::uint64_t seed, Seconds next_wait = {},
                           double host_noise = 0.2) {
  SimulatedSuite suite{.setup = {.can_narrow = true, .seed = seed}};
  for (int i = 0; i < 12; ++i) suite.benchmarks.push_back({std::to_string(i), i == 0 ? on_gpu : 1});
  Random random(seed);
  suite.mishap = [&](std::size_t /*round*/, const RoundRequest& /*request*/, RoundOutcome& outcome) {
    outcome.next_wait = next_wait;
    for (const Side side : both_sides) {
      std::vector<Result>& results = outcome.sides[side].results.benchmarks;
      for (Result own : std::vector(results)) {
        own.value = 90'001 * (side == Side::current && own.id.name == "0" ? on_host : 1) *
                    std::exp(normal(random, host_noise));
        own.is_launch_bound = true;
        results.push_back(own);
      }
      for (Result& one : results) one.id.metric = one.is_launch_bound ? "time" : gpu_time_metric;
    }
  };
  Report report{.rows = suite.run().rows};
  conclude(report, {});
  return report;
}

TEST(TwoTimes, TheHostsNoiseNeitherFailsNorLeavesAGap) {
  int unchanged = 0;
  std::size_t rounds = 0;
  for (std::uint64_t seed = 0; seed < 50; ++seed) {
    const Report report = launch_bound_report(1, 1, seed);
    unchanged +=
        headline(report) == "no change in 12 benchmarks" && report.verdict == ReportVerdict::unchanged ? 1
                                                                                                       : 0;
    rounds += summarise(report).rounds;
  }
  EXPECT_GE(unchanged, 49);
  EXPECT_LE(rounds, 50 * 7);
}

TEST(TwoTimes, TheHostsNoiseIsNotWorthStartingMoreProcesses) {
  int longer = 0;
  for (std::uint64_t seed = 0; seed < 50; ++seed)
    longer += summarise(launch_bound_report(1, 1, seed, Seconds(20), 0.4)).rounds > 8 ? 1 : 0;
  EXPECT_LE(longer, 5);
}

TEST(TwoTimes, TheGpusClockDecidesShortKernelsWithinItsError) {
  const auto verdict_with = [](double extra) {
    SimulatedSuite suite{.benchmarks = {{"short", 1}}};
    Random random(1);
    suite.mishap = [&](std::size_t /*round*/, const RoundRequest& /*request*/, RoundOutcome& outcome) {
      for (const Side side : both_sides) {
        Result& result = outcome.sides[side].results.benchmarks.at(0);
        result.id.metric = gpu_time_metric;
        result.value = 3600 + normal(random, 60) + (side == Side::current ? extra : 0);
      }
    };
    return suite.run().rows.at(0).verdict;
  };
  EXPECT_EQ(verdict_with(0), Verdict::unchanged);
  EXPECT_EQ(verdict_with(100), Verdict::unchanged);
  EXPECT_EQ(verdict_with(500), Verdict::regressed);
}

TEST(TwoTimes, ATripledLaunchIsFound) {
  for (std::uint64_t seed = 0; seed < 20; ++seed) {
    const Report report = launch_bound_report(3, 1, seed, Seconds(20));
    EXPECT_EQ(headline(report), "1 regression in 12 benchmarks");
    EXPECT_THAT(render_report(report, {.format = Format::markdown}),
                testing::HasSubstr("unchanged on the GPU"));
  }
}

TEST(TwoTimes, TheCommentShowsTheTimeThatChanged) {
  const std::string comment = render_report(launch_bound_report(1, 1.1, 1), {.format = Format::markdown});
  EXPECT_THAT(comment, testing::AllOf(testing::HasSubstr("1 regression in 12 benchmarks"),
                                      testing::HasSubstr("0, on the GPU"),
                                      testing::HasSubstr("its own timer cannot see this")));
}

}  // namespace
}  // namespace benchgate::test
