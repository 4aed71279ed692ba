// Large slowdowns that robust statistics, few rounds or a new name could let pass, and the noise that looks
// like them.

#include <rapidcheck.h>

#include "core/model/report_json.hpp"
#include "reporting/forge/check.hpp"
#include "reporting/publish/acceptance.hpp"
#include "reporting/render/headline.hpp"
#include "reporting/render/report_formats.hpp"
#include "samples.hpp"
#include "verdict/judge/conclusion.hpp"
#include "verdict/judge/merge.hpp"
#include "verdict/judge/unpaired.hpp"
#include "verdict/stats/robust.hpp"

namespace benchgate::test {
namespace {

/// The calls of one process of the row "hot", in nanoseconds.
using Calls = std::function<std::vector<double>(Side, int)>;

struct HotSuite {
  Calls calls;
  int max_rounds = 64;
  Policy policy;
  std::string unit = "ns";

  /// That row, and five calm ones.
  std::vector<Result> process(Side side, int round) const {
    Random random(2 * round + int(side));
    std::vector<Result> results{result("hot", 0, unit)};
    for (const double call : calls(side, round)) {
      const double time = call * std::exp(normal(random, 0.004));
      results[0].samples.push_back(results[0].metric.is_time() ? time : 1e9 / time);
    }
    results[0].value = stats::median(results[0].samples);
    for (int i = 0; i < 5; ++i)
      results.push_back(result(std::to_string(i), 1000 * std::exp(normal(random, 0.004))));
    return results;
  }

  Report in_rounds() const {
    return concluded(
        run_rounds([&](Side side, int round) { return process(side, round); }, max_rounds, policy));
  }

  Report in_files(int files) const {
    Sides<Observations> sides;
    for (const Side side : both_sides) {
      for (int file = 0; file < files; ++file) sides[side].add({process(side, file)});
    }
    return concluded(judge_unpaired(sides, {}, policy));
  }

  Report concluded(std::vector<Row> rows) const {
    Report report{.rows = std::move(rows)};
    conclude(report, policy);
    return report;
  }
};

/// `count` calls of 1000 ns, of which every tenth takes `slow` times as long.
std::vector<double> with_slow_tenth(std::size_t count, double slow) {
  std::vector<double> calls(count, 1000);
  for (std::size_t i = 6; i < count; i += 10) calls[i] *= slow;
  return calls;
}

/// The current side has these ratios in turn.
Calls with_ratios(const std::vector<double>& ratios) {
  return [=](Side side, int round) {
    return std::vector{1000 * (side == Side::current ? ratios[std::size_t(round) % ratios.size()] : 1)};
  };
}

TEST(UnevenCost, SlowCallsOnOneSideAreAChangeOfThePlainMean) {
  for (const char* unit : {"ns", "items/s"}) {
    for (const auto& [slow, total] : {std::pair(20.0, 2.9), std::pair(2.0, 1.1)}) {
      const HotSuite suite{
          .calls = [factor = slow](Side side,
                                   int) { return with_slow_tenth(20, side == Side::current ? factor : 1); },
          .unit = unit};
      for (const Report& report : {suite.in_rounds(), suite.in_files(10)}) {
        const Row& row = row_named(report.rows, "hot");
        EXPECT_EQ(row.verdict, Verdict::regressed) << unit << slow;
        EXPECT_EQ(row.reason, Reason::uneven_cost);
        EXPECT_NEAR(*row.worsening(), total, 0.02);
      }
    }
  }
}

TEST(UnevenCost, RemovingSlowCallsIsAnImprovement) {
  const HotSuite suite{[](Side side, int) { return with_slow_tenth(20, side == Side::previous ? 20 : 1); }};
  EXPECT_EQ(suite.in_rounds().verdict, ReportVerdict::improved);
}

TEST(UnevenCost, AFasterUsualCallDoesNotPayForNewSlowOnes) {
  const HotSuite suite{[](Side side, int) {
    return side == Side::current ? with_slow_tenth(20, 11) : std::vector<double>(20, 2000);
  }};
  EXPECT_EQ(row_named(suite.in_rounds().rows, "hot").verdict, Verdict::unchanged);
}

TEST(UnevenCost, OneFileOfManyCallsRaisesOnlyASuspicion) {
  const HotSuite suite{[](Side side, int) { return with_slow_tenth(500, side == Side::current ? 20 : 1); }};
  EXPECT_EQ(suite.in_files(1).verdict, ReportVerdict::unconfirmed);
}

TEST(UnevenCost, AHarnessMayGiveOnlyItsMean) {
  const auto rows = run_rounds([](Side side, int round) {
    Result one = result("a", 1000.5 + round % 3);
    one.mean = one.value * (side == Side::current ? 2.9 : 1);
    return std::vector{one};
  });
  EXPECT_EQ(rows.at(0).verdict, Verdict::regressed);
}

TEST(UnevenCost, SlowProcessesOnOneSideDoNotPass) {
  for (const int period : {3, 5, 8, 10}) {
    for (const double slow : {5.0, 10.0, 1000.0}) {
      std::vector<double> ratios(std::size_t(period), 1.0);
      ratios[2] = slow;
      EXPECT_FALSE(HotSuite{with_ratios(ratios)}.in_rounds().passed) << period << ' ' << slow;
    }
  }
}

TEST(UnevenCost, OneSlowProcessEarnsRoundsAndProvesNothing) {
  std::vector<double> ratios(64, 1.0);
  ratios[2] = 10;
  const Report report = HotSuite{with_ratios(ratios)}.in_rounds();
  EXPECT_EQ(report.verdict, ReportVerdict::unchanged);
  EXPECT_GT(row_named(report.rows, "hot").samples.current.size(), 30U);

  const Report short_run = HotSuite{with_ratios(ratios), 15}.in_rounds();
  EXPECT_EQ(short_run.verdict, ReportVerdict::incomplete);
  EXPECT_EQ(row_named(short_run.rows, "hot").reason, Reason::stray_cost);
}

TEST(UnevenCost, PausesOnBothSidesHideNothingAndFailNothing) {
  for (int seed = 0; seed < 20; ++seed) {
    for (const double ratio : {1.0, 1.1}) {
      const HotSuite growing{[=](Side side, int round) {
        Random random(1000 * seed + 2 * round + int(side));
        std::vector<double> calls(20, side == Side::current ? 1000 * ratio : 1000);
        calls[0] *= std::uniform_real_distribution(2.0, 30.0)(random);
        return calls;
      }};
      EXPECT_EQ(exit_code(growing.in_rounds()), ratio > 1 ? 1 : 0) << seed;
    }
  }
  const HotSuite fixed{[](Side side, int) {
    std::vector<double> calls(20, side == Side::current ? 1100 : 1000);
    calls[0] += 1e6;
    return calls;
  }};
  EXPECT_NEAR(*row_named(fixed.in_rounds().rows, "hot").ratio, 1.1, 0.01);
}

TEST(Unconfirmed, OneWildRoundHidesNoSlowdownThatTheOthersShow) {
  for (const double wild : {3.7, 50.0, 0.1}) {
    const Report report = HotSuite{with_ratios({wild, 1.67, 1.67, 1.67}), 4}.in_rounds();
    EXPECT_EQ(report.verdict, ReportVerdict::unconfirmed) << wild;
    EXPECT_GT(row_named(report.rows, "hot").ratio, 1.6);
  }
}

TEST(Unconfirmed, EveryOutputAgrees) {
  const Report report = HotSuite{with_ratios({2.5, 1.6}), 2}.in_rounds();
  EXPECT_EQ(headline(report), "unconfirmed, hot looks 2.0× slower: measure it again with more rounds");
  EXPECT_EQ(exit_code(report), 3);
  EXPECT_EQ(check_state_of(report), CheckState::failure);
  EXPECT_THAT(junit_report(report), HasSubstr(R"(<failure message="hot looks 2.0× slower)"));
  EXPECT_THAT(markdown_report(report, {}), HasSubstr("unconfirmed | `hot`"));
  EXPECT_EQ(merge_reports({report_from_json(report_to_json(report))}).verdict, ReportVerdict::unconfirmed);
}

TEST(Unconfirmed, FailsUnderEveryListThatFailedOnDoubt) {
  using enum ReportVerdict;
  const auto code = [](std::vector<ReportVerdict> fail_on, Rules rules = {}) {
    return exit_code(
        HotSuite{with_ratios({2.5, 1.6}), 2, {std::move(fail_on), std::move(rules)}}.in_rounds());
  };
  EXPECT_EQ(code({error}), 3);
  EXPECT_EQ(code({regressed, incomplete}), 3);
  EXPECT_EQ(code({unconfirmed}), 3);
  EXPECT_EQ(code({regressed}), 0);
  EXPECT_EQ(code({regressed, error}, {{.match = "hot", .gate = false}}), 0);
  EXPECT_EQ(code({regressed, error}, {{.fail_at = 2}}), 0);
}

TEST(Unconfirmed, CanBeAcceptedUnlessSomethingIsBroken) {
  Report report = HotSuite{with_ratios({2.5, 1.6}), 2}.in_rounds();
  EXPECT_TRUE(can_be_accepted(report));
  report.problems = {{"other", Side::current, Step::build}};
  conclude(report, {});
  EXPECT_FALSE(can_be_accepted(report));
}

TEST(Unconfirmed, ACoarseClockStopsEarlyAndIsNamedAsTheCause) {
  Report report{.rows = run_rounds([](Side side, int) {
                  return std::vector{result("a", side == Side::current ? 3e6 : 2e6)};
                })};
  conclude(report, {});
  EXPECT_EQ(headline(report), "unconfirmed, a looks 50% slower: time it with a finer clock");
  EXPECT_EQ(report.rows[0].samples.current.size(), 8U);
}

TEST(Unconfirmed, NoiseThatTheWholeSuiteShowsExplainsALargeRatio) {
  for (const int rounds : {2, 4, 8}) {
    int failures = 0;
    for (int seed = 0; seed < 200; ++seed) {
      Random random(seed);
      Report report{.rows = run_rounds(
                        [&](Side, int) {
                          std::vector<Result> results(20);
                          for (std::size_t i = 0; i < results.size(); ++i)
                            results[i] = result(std::to_string(i), 1000 * std::exp(normal(random, 0.15)));
                          return results;
                        },
                        rounds)};
      conclude(report, {});
      failures += report.passed ? 0 : 1;
    }
    EXPECT_LE(failures, 4) << rounds;
  }
}

TEST(FailAt, RoundsGoOnUntilItIsClearOnWhichSideARegressionLies) {
  std::vector<double> ratios(64);
  for (std::size_t round = 0; round < ratios.size(); ++round)
    ratios[round] = (round < 11 ? 1.22 : 1.34) * (round % 2 == 0 ? 1.06 : 1 / 1.06);
  const Policy policy{.rules = {{.fail_at = 0.25}}};
  EXPECT_EQ(exit_code(HotSuite{with_ratios(ratios), 64, policy}.in_rounds()), 1);
  EXPECT_EQ(HotSuite({with_ratios(ratios), 11, policy}).in_rounds().verdict, ReportVerdict::incomplete);
  EXPECT_EQ(
      row_named(HotSuite{with_ratios({1.1}), 64, policy}.in_rounds().rows, "hot").samples.current.size(), 8U);
}

TEST(Monotony, MakingAFailingRowWorseNeverMakesItPass) {
  int failing = 0;
  EXPECT_TRUE(rc::check([&](std::uint64_t seed) {
    const double noise = *rc::gen::element(0.002, 0.02, 0.06, 0.2);
    const double wild_share = *rc::gen::element(0.0, 0.0, 0.1);
    const double pause_share = *rc::gen::element(0.0, 0.0, 0.05);
    HotSuite suite{.max_rounds = *rc::gen::element(2, 3, 4, 6, 11, 64),
                   .policy = {.rules = {{.fail_at = *rc::gen::element(0.0, 0.0, 0.1, 0.25, 0.6)}}},
                   .unit = *rc::gen::element<std::string>("ns", "items/s")};
    bool has_failed = false;
    for (const double factor :
         {1.0, 1.025, 1.05, 1.1, 1.2, 1.24, 1.28, 1.35, 1.45, 1.55, 1.7, 2.0, 3.0, 10.0}) {
      suite.calls = [&](Side side, int round) {
        Random random(seed + 2 * std::uint64_t(round) + std::uint64_t(side));
        const auto happens = [&](double share) { return std::bernoulli_distribution(share)(random); };
        const double luck = std::exp(normal(random, noise));
        std::vector<double> calls(
            6, 1000 * luck * (happens(wild_share) ? 8 : 1) * (side == Side::current ? factor : 1));
        for (double& call : calls) call *= happens(pause_share) ? 20 : 1;
        return calls;
      };
      const bool fails = row_named(suite.in_rounds().rows, "hot").fails_report();
      RC_LOG() << factor << (fails ? " fails\n" : " passes\n");
      RC_ASSERT(fails || !has_failed);
      has_failed = fails;
    }
    failing += has_failed ? 1 : 0;
  }));
  EXPECT_GT(failing, 90);
}

}  // namespace
}  // namespace benchgate::test
