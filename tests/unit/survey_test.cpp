// What the scheduler makes of a survey.

#include "simulated_suite.hpp"

namespace benchgate::test {
namespace {

/// Sixty quiet rows whose work is the same.
SimulatedSuite surveyed_suite() {
  SimulatedSuite suite;
  for (int i = 0; i < 60; ++i) {
    suite.benchmarks.push_back({std::to_string(i)});
    suite.setup.works[std::to_string(i)] = Work::same;
  }
  return suite;
}

Verdict verdict_in(const SuiteOutcome& outcome, const std::string& name) {
  return std::ranges::find(outcome.rows, name, [](const Row& row) { return row.id.name; })->verdict;
}

TEST(GpuSurvey, TouchedRowsGetTheRoundsAndTheOthersAreStillTimed) {
  SimulatedSuite suite = surveyed_suite();
  suite.benchmarks[0].ratio = 1.1;
  suite.setup.works["0"] = Work::different;
  suite.benchmarks[1].ratio = 1.05;
  const SuiteOutcome outcome = suite.run();
  EXPECT_EQ(verdict_in(outcome, "0"), Verdict::regressed);
  EXPECT_EQ(verdict_in(outcome, "1"), Verdict::regressed);
  EXPECT_EQ(std::ranges::count(outcome.rows, Verdict::unchanged, &Row::verdict), 58);
  EXPECT_EQ(suite.rounds_of("0"), 5);
  EXPECT_EQ(suite.rounds_of("2"), 2);
}

TEST(GpuSurvey, RowsWithTwoSpeedsDoNotHoldTheOthersBack) {
  SimulatedSuite suite = surveyed_suite();
  suite.mishap = [](std::size_t round, const RoundRequest& /*request*/, RoundOutcome& outcome) {
    for (Result& result : outcome.sides[round % 2 == 0 ? Side::current : Side::previous].results.benchmarks)
      result.value *= result.id.name.ends_with('0') ? 1.3 : 1;
  };
  const SuiteOutcome outcome = suite.run();
  EXPECT_EQ(std::ranges::count_if(outcome.rows, [](const Row& row) { return is_change(row.verdict); }), 0);
  for (int i = 1; i < 60; i += 2) EXPECT_EQ(suite.rounds_of(std::to_string(i)), 2) << i;
  EXPECT_GT(suite.rounds_of("10"), 4);
}

TEST(GpuSurvey, ASlowdownThatEveryRowSharesIsNotTakenForNoise) {
  SimulatedSuite suite = surveyed_suite();
  for (SimulatedBenchmark& benchmark : suite.benchmarks) benchmark.ratio = 1.06;
  EXPECT_EQ(std::ranges::count(suite.run().rows, Verdict::regressed, &Row::verdict), 60);
}

}  // namespace
}  // namespace benchgate::test
