// A pass means that it was measured: whole runs, from the scheduler to the headline, the exit code and the
// check.

#include <rapidcheck.h>

#include "reporting/forge/check.hpp"
#include "reporting/publish/acceptance.hpp"
#include "reporting/render/headline.hpp"
#include "reporting/render/report_formats.hpp"
#include "simulated_suite.hpp"
#include "verdict/judge/conclusion.hpp"
#include "verdict/judge/unpaired.hpp"

namespace benchgate::test {
namespace {

using namespace std::chrono_literals;
using ::testing::Contains;

Report report_of(SimulatedSuite& suite) {
  SuiteOutcome outcome = suite.run();
  Report report{.rows = std::move(outcome.rows),
                .problems = std::move(outcome.problems),
                .notes = std::move(outcome.notes)};
  conclude(report, suite.plan.policy);
  return report;
}

Report report_of(const Script& script, const Policy& policy = {}) {
  Report report{.rows = run_rounds(script, 32, policy)};
  conclude(report, policy);
  return report;
}

/// Unchanged benchmarks named "0", "1" and so on.
SimulatedSuite calm_suite(int count) {
  SimulatedSuite suite;
  for (int i = 0; i < count; ++i) suite.benchmarks.push_back({std::to_string(i)});
  return suite;
}

/// Any noise, size, budget and crashes.
SimulatedSuite troubled_suite(std::uint64_t seed) {
  SimulatedSuite suite = calm_suite(*rc::gen::element(1, 2, 3, 7, 30));
  suite.setup = {.can_narrow = *rc::gen::arbitrary<bool>(), .seed = seed};
  suite.plan.suite.max_rounds = *rc::gen::element(2, 3, 4, 5, 8, 64);
  suite.plan.suite.budget = Seconds(*rc::gen::element(0.01, 1.0, 5.0, 20.0, 600.0));
  suite.crash_rate = *rc::gen::element(0.0, 0.0, 0.1, 0.5);
  const double noise = *rc::gen::element(0.001, 0.02, 0.1, 0.2);
  for (SimulatedBenchmark& benchmark : suite.benchmarks) {
    benchmark = {benchmark.name, *rc::gen::element(1.0, 1.0, 0.5), *rc::gen::element(0.002, noise),
                 *rc::gen::element(0.01, 0.2)};
    if (*rc::gen::inRange(0, 20) == 0)
      benchmark.crashes_on = *rc::gen::element(Side::previous, Side::current);
  }
  return suite;
}

TEST(Gate, AGatedRowThatIsTwiceAsSlowNeverPassesForUnchanged) {
  EXPECT_TRUE(rc::check([](std::uint64_t seed) {
    SimulatedSuite suite = troubled_suite(seed);
    suite.benchmarks[seed % suite.benchmarks.size()].ratio = 2;
    const Report report = report_of(suite);
    RC_ASSERT(name_of(report.verdict) != "unchanged");
    RC_ASSERT(name_of(report.verdict) != "improved");
    RC_ASSERT(headline(report).find("no change") == std::string::npos);
  }));
}

TEST(Gate, NorDoesItInFilesThatWereMeasuredElsewhere) {
  EXPECT_TRUE(rc::check([](std::uint64_t seed) {
    SimulatedSuite suite = calm_suite(*rc::gen::element(1, 5, 40));
    const double noise = *rc::gen::element(0.001, 0.02, 0.1);
    for (SimulatedBenchmark& benchmark : suite.benchmarks) benchmark.noise = noise;
    suite.benchmarks[seed % suite.benchmarks.size()].ratio = 2;
    Random random(seed);
    Sides<Observations> sides;
    for (int files = *rc::gen::inRange(1, 4); files > 0; --files) {
      for (const Side side : both_sides) {
        ResultSet results = suite.process(side, std::nullopt, random).results;
        for (Result& one : results.benchmarks) one.deviation = noise * one.value;
        sides[side].add(results);
      }
    }
    Report report{.rows = judge_unpaired(sides, {}, {})};
    conclude(report, {});
    RC_ASSERT(!report.passed || report.verdict == ReportVerdict::incomplete);
  }));
}

TEST(Gate, TheExitCodeAgreesWithTheCheck) {
  EXPECT_TRUE(rc::check([](std::uint64_t seed) {
    SimulatedSuite suite = troubled_suite(seed);
    suite.benchmarks.front().ratio = *rc::gen::element(1.0, 2.0);
    suite.plan.policy.fail_on = *rc::gen::container<std::vector<ReportVerdict>>(
        rc::gen::element(ReportVerdict::regressed, ReportVerdict::error, ReportVerdict::incomplete));
    Report report = report_of(suite);
    if (*rc::gen::arbitrary<bool>()) {
      report.problems.push_back(
          {"other", *rc::gen::element(Side::previous, Side::current), Step::build, "the build failed"});
      conclude(report, suite.plan.policy);
    }
    const CheckState check = check_state_of(report);
    RC_ASSERT((exit_code(report) != 0) == (check == CheckState::failure));
    RC_ASSERT(check != CheckState::success || report.problems.empty());
  }));
}

TEST(Gate, MoreRoundsDoNotHideATenfoldSlowdown) {
  for (const int rounds : {2, 3, 4, 5, 6}) {
    SimulatedSuite suite = calm_suite(200);
    suite.setup.can_narrow = false;
    suite.plan.suite.max_rounds = rounds;
    suite.benchmarks[7] = {"slow", 10, 0.1};
    EXPECT_EQ(row_named(report_of(suite).rows, "slow").verdict, Verdict::regressed) << rounds;
  }
}

TEST(Gate, ARowThatLooksMuchSlowerIsNamedWithoutUnfoldingAnything) {
  const Report report = report_of([](Side side, int round) {
    const double luck = side == Side::previous ? 1 : round % 2 == 0 ? 81e3 : 1e-3;
    // Its slow processes cost as much on one side as on the other.
    const double level = round % 2 == 0 ? 1 : 81e3;
    return std::vector{result("calm", 501), result("steady", 701), result("wild", 901.5 * level * luck)};
  });
  EXPECT_EQ(report.verdict, ReportVerdict::incomplete);
  EXPECT_EQ(headline(report), "incomplete, 1 of 3 could not be decided, and looks 9× slower");
  const std::string comment = markdown_report(report, {});
  EXPECT_THAT(comment.substr(0, comment.find("<details>")), HasSubstr("`wild`"));
  EXPECT_THAT(terminal_report(report, {}), HasSubstr("wild"));
}

TEST(Gate, ALittleNoiseIsAFootnote) {
  SimulatedSuite suite = calm_suite(10);
  suite.benchmarks[0].noise = 0.08;
  const Report report = report_of(suite);
  EXPECT_EQ(row_named(report.rows, "0").verdict, Verdict::inconclusive);
  EXPECT_EQ(headline(report), "no change in 9 benchmarks; 1 too noisy to tell");
}

TEST(Gate, TheHeadlineDoesNotCountZeroUnchangedRows) {
  SimulatedSuite suite = calm_suite(10);
  suite.benchmarks[0].noise = 0.08;
  Report report = report_of(suite);
  std::erase_if(report.rows, [](const Row& row) { return row.verdict == Verdict::unchanged; });
  report.rows.at(0).reason = Reason::same_work;
  EXPECT_EQ(headline(report), "1 benchmark with the same GPU work and no sign of a change");
}

TEST(Gate, TheLastOfTheBudgetGoesToWhatCouldHideMuch) {
  SimulatedSuite suite = calm_suite(20);
  for (SimulatedBenchmark& benchmark : suite.benchmarks) benchmark = {benchmark.name, 1, 0.015, 1};
  suite.benchmarks[0] = {"0", 1.25, 0.15, 1};
  suite.tells_costs = true;
  suite.plan.suite.budget = 230s;
  suite.run();
  EXPECT_GT(suite.rounds_of("0"), 2 * suite.rounds_of("1"));
}

TEST(Gate, ANoisyRowDoesNotHoldUpAReportThatHasAlreadyFailed) {
  const auto rounds_beside = [](double ratio) {
    SimulatedSuite suite{.benchmarks = {{"steady", ratio, 0.002, 2}, {"noisy", 1, 0.5, 2}}};
    suite.run();
    return suite.rounds_of("noisy");
  };
  EXPECT_LT(2 * rounds_beside(1.2), rounds_beside(1));
}

TEST(Gate, AVeryNoisyRowNeedsItsRounds) {
  const auto share_that_fails = [](double ratio, int rounds) {
    constexpr int reports = 500;
    double failures = 0;
    for (int seed = 0; seed < reports; ++seed) {
      SimulatedSuite suite{.benchmarks = {{"noisy", ratio, 0.3}}};
      suite.setup.seed = seed;
      suite.plan.suite.max_rounds = rounds;
      failures += report_of(suite).passed ? 0 : 1;
    }
    return failures / reports;
  };
  EXPECT_LE(share_that_fails(1, 64), 0.01);
  EXPECT_GE(share_that_fails(2, 64), 0.99);
  // The manual's limits quote these.
  EXPECT_LE(share_that_fails(1, 3), 0.2);
  EXPECT_GE(share_that_fails(2, 3), 0.88);
}

TEST(Gate, OneRoundRulesNothingOut) {
  SimulatedSuite suite = calm_suite(3);
  suite.plan.suite.budget = 1ms;
  suite.benchmarks[0].ratio = 1.09;
  EXPECT_EQ(headline(report_of(suite)),
            "incomplete, 3 of 3 could not be decided, since one round is too few to pair");
}

TEST(Gate, ASlowdownThatNeedsTheOtherBenchmarksIsSettledInWholeRounds) {
  SimulatedSuite suite = calm_suite(20);
  suite.benchmarks[0] = {.name = "leaky", .ratio = 10, .noise = 0.3, .ratio_alone = 1};
  const Report report = report_of(suite);
  EXPECT_EQ(row_named(report.rows, "leaky").verdict, Verdict::regressed);
  EXPECT_GT(row_named(report.rows, "leaky").ratio, 6);
}

TEST(Gate, AFallToZeroAndARiseFromZeroAreRegressions) {
  const Report report = report_of([](Side side, int round) {
    Result rate = result("rate", side == Side::previous ? 900 + round : 0, "GB/s");
    rate.metric.better = Better::higher;
    return std::vector{rate, result("spills", side == Side::previous ? 0 : 5000, "B"),
                       result("mended", side == Side::previous ? 5000 : 0, "B")};
  });
  EXPECT_EQ(row_named(report.rows, "rate").verdict, Verdict::regressed);
  EXPECT_EQ(row_named(report.rows, "spills").verdict, Verdict::regressed);
  EXPECT_EQ(row_named(report.rows, "mended").verdict, Verdict::improved);
}

TEST(Gate, ARoundThatCrashesOnceIsRepeated) {
  for (const Side side : both_sides) {
    SimulatedSuite suite = calm_suite(3);
    suite.benchmarks[0].ratio = 1.2;
    suite.mishap = [&](std::size_t round, const RoundRequest&, RoundOutcome& outcome) {
      if (round == 1) outcome.sides[side] = {.failure = {{"the program crashed"}}};
    };
    const Report report = report_of(suite);
    EXPECT_EQ(headline(report), "1 regression in 3 benchmarks");
    EXPECT_THAT(report.notes,
                Contains(AllOf(HasSubstr("Repeated 1 round"), HasSubstr(std::string(name_of(side))))));
  }
}

TEST(Gate, TheBenchmarksThatCrashAreFoundAndTheRestJudged) {
  SimulatedSuite suite = calm_suite(200);
  suite.benchmarks[0].crashes_on = suite.benchmarks[137].crashes_on = Side::current;
  suite.benchmarks[50].ratio = 1.2;
  const Report report = report_of(suite);
  EXPECT_EQ(headline(report), "1 regression, 2 failures in 200 benchmarks");
  EXPECT_EQ(row_named(report.rows, "0").verdict, Verdict::failed);
  EXPECT_EQ(row_named(report.rows, "137").verdict, Verdict::failed);
}

TEST(Gate, ABenchmarkThatGetsThroughOnceIsStillFoundToCrash) {
  for (const std::size_t lucky_round : {3, 4, 5, 6, 7, 8}) {
    SimulatedSuite suite = calm_suite(4);
    suite.benchmarks[1].crashes_on = Side::current;
    suite.benchmarks[2].ratio = 1.2;
    suite.mishap = [&](std::size_t round, const RoundRequest& request, RoundOutcome& outcome) {
      if (round == lucky_round && request.only) outcome.sides.current.failure.reset();
    };
    EXPECT_EQ(headline(report_of(suite)), "1 regression, 1 failure in 4 benchmarks") << lucky_round;
  }
}

TEST(Gate, ABenchmarkWithABrokenBaselineIsAnError) {
  SimulatedSuite suite = calm_suite(5);
  suite.benchmarks[2].crashes_on = Side::previous;
  const Report report = report_of(suite);
  EXPECT_EQ(headline(report),
            "error, the previous side failed to run 1 benchmark; 1 with a broken baseline in 5 benchmarks");
  EXPECT_EQ(check_state_of(report), CheckState::failure);
  EXPECT_TRUE(can_be_accepted(report));
}

TEST(Gate, AnErrorOnceOnEachSideIsNoRegression) {
  const Report report = report_of([](Side side, int round) {
    const bool fails = round == (side == Side::previous ? 1 : 2);
    return std::vector{fails ? Result{.id = {.name = "a"}, .status = Status::failed, .message = "NaN"}
                             : result("a", 501)};
  });
  EXPECT_EQ(report.verdict, ReportVerdict::unchanged);
  EXPECT_THAT(report.rows[0].note, HasSubstr("NaN"));
}

TEST(Gate, ErrorsOnTheCurrentSideAloneFailOnceChanceIsNoExcuse) {
  const Report report = report_of([](Side side, int round) {
    const bool fails = side == Side::current && round % 2 == 1;
    return std::vector{fails ? Result{.id = {.name = "a"}, .status = Status::failed, .message = "oom"}
                             : result("a", 501)};
  });
  EXPECT_EQ(report.verdict, ReportVerdict::regressed);
  EXPECT_EQ(report.rows[0].note, "oom");
}

TEST(Gate, AnUngatedSlowdownPassesButIsInTheHeadline) {
  SimulatedSuite suite = calm_suite(3);
  suite.benchmarks[0].ratio = 3;
  suite.plan.policy.rules.push_back({.match = "0", .gate = false});
  const Report report = report_of(suite);
  EXPECT_EQ(exit_code(report), 0);
  EXPECT_EQ(headline(report), "1 regression in 3 benchmarks (3× slower, not gated)");
}

}  // namespace
}  // namespace benchgate::test
