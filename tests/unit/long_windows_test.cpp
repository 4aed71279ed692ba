#include "simulated_suite.hpp"

namespace benchgate::test {
namespace {

using namespace std::chrono_literals;

SimulatedSuite shortened_suite(int rows, double noise = 0.002) {
  SimulatedSuite suite;
  suite.setup.short_length = 10ms;
  for (int i = 0; i < rows; ++i)
    suite.benchmarks.push_back({.name = std::to_string(i), .noise = noise, .cost = 0.02});
  return suite;
}

std::vector<RoundRequest> windows_of(const SimulatedSuite& suite) {
  std::vector<RoundRequest> windows = suite.requests;
  std::erase_if(windows, [](const RoundRequest& request) { return !request.window; });
  return windows;
}

TEST(LongWindows, EachRowGetsOneUnlessItIsTimedOnTheGpu) {
  SimulatedSuite suite = shortened_suite(3);
  suite.benchmarks[1].is_on_gpu = true;
  suite.run();
  const auto windows = windows_of(suite);
  ASSERT_EQ(windows.size(), 1U);
  EXPECT_EQ(windows[0].window->length, 500ms);
  EXPECT_THAT(*windows[0].selection, ElementsAre("0", "2"));
}

TEST(LongWindows, TheyShrinkToAFifthOfALargeSuitesRun) {
  SimulatedSuite suite = shortened_suite(200);
  for (std::size_t i = 0; i < 100; ++i) suite.benchmarks[i].ratio = 1.1;
  suite.run();
  const Seconds length = windows_of(suite).at(0).window->length;
  EXPECT_GT(length, 10ms);
  EXPECT_LE(2 * 200 * length, suite.elapsed / 5);
}

TEST(LongWindows, ARowThatDiffersTwiceIsJudgedByLongRounds) {
  SimulatedSuite suite = shortened_suite(3);
  suite.benchmarks[0].ratio_in_window = 4;
  suite.benchmarks[1].ratio = 2;
  suite.benchmarks[1].ratio_in_window = 1;
  const std::vector<Row> rows = suite.run().rows;
  EXPECT_EQ(rows.at(0).verdict, Verdict::regressed);
  EXPECT_NEAR(*rows[0].ratio, 4, 0.05);
  EXPECT_EQ(rows[0].reason, Reason::short_samples_mislead);
  EXPECT_EQ(rows.at(1).verdict, Verdict::unchanged);
  EXPECT_EQ(rows.at(2).reason, Reason::none);
}

TEST(LongWindows, OneSlowWindowProvesNothing) {
  SimulatedSuite suite = shortened_suite(3);
  suite.mishap = [](std::size_t /*round*/, const RoundRequest& request, RoundOutcome& outcome) {
    if (request.window && request.selection->size() == 3)
      outcome.sides.current.results.benchmarks[0].value *= 10;
  };
  const Row row = suite.run().rows.at(0);
  EXPECT_EQ(row.verdict, Verdict::unchanged);
  EXPECT_EQ(windows_of(suite).size(), 2U);
}

TEST(LongWindows, AMachineThatHasSpedUpSendsNoRowToLongRounds) {
  SimulatedSuite suite = shortened_suite(10);
  suite.mishap = [](std::size_t /*round*/, const RoundRequest& request, RoundOutcome& outcome) {
    for (const Side side : both_sides) {
      for (Result& result : outcome.sides[side].results.benchmarks) result.value /= request.window ? 2 : 1;
    }
  };
  suite.run();
  EXPECT_EQ(windows_of(suite).size(), 1U);
}

TEST(LongWindows, NoiseRarelyLeadsToLongRounds) {
  int judged_anew = 0;
  for (std::uint64_t seed = 0; seed < 40; ++seed) {
    SimulatedSuite suite = shortened_suite(10, 0.05);
    suite.setup.seed = seed;
    suite.plan.suite.max_rounds = 8;
    judged_anew += int(std::ranges::count(suite.run().rows, Reason::short_samples_mislead, &Row::reason));
  }
  EXPECT_LE(judged_anew, 4);
}

TEST(LongWindows, ShortRoundsLeaveTimeForThem) {
  SimulatedSuite suite = shortened_suite(10, 0.3);
  suite.plan.suite.budget = 10s;
  suite.run();
  EXPECT_FALSE(windows_of(suite).empty());
}

TEST(LongWindows, WithoutTimeForThemTheReportSaysSo) {
  SimulatedSuite suite = shortened_suite(10);
  suite.plan.suite.budget = 1s;
  EXPECT_THAT(suite.run().notes, ::testing::Contains(HasSubstr("no time for longer windows")));
}

TEST(LongWindows, ASuspectThatCannotBeFollowedUpIsNotCleared) {
  SimulatedSuite suite = shortened_suite(2);
  suite.benchmarks[0].ratio_in_window = 4;
  suite.mishap = [](std::size_t /*round*/, const RoundRequest& request, RoundOutcome& outcome) {
    if (request.window) outcome.elapsed = 1h;
  };
  const std::vector<Row> rows = suite.run().rows;
  EXPECT_TRUE(rows.at(0).unresolved);
  EXPECT_EQ(rows.at(1).verdict, Verdict::unchanged);
}

TEST(LongWindows, ACrashThatTakesALongerWindowFailsItsOwnRow) {
  SimulatedSuite suite = shortened_suite(4);
  suite.mishap = [](std::size_t /*round*/, const RoundRequest& request, RoundOutcome& outcome) {
    if (request.window && request.selection->contains("2"))
      outcome.sides.current = {.failure = {{"it crashed"}}, .selectable = {"0", "1", "2", "3"}};
  };
  for (const Row& row : suite.run().rows)
    EXPECT_EQ(row.verdict, row.id.name == "2" ? Verdict::failed : Verdict::unchanged);
}

}  // namespace
}  // namespace benchgate::test
