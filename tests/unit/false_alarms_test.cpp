// Unchanged code whose values repeat or line up by luck.

#include "samples.hpp"
#include "verdict/judge/conclusion.hpp"
#include "verdict/judge/unpaired.hpp"

namespace benchgate::test {
namespace {

bool raises_alarm(std::vector<Row> rows) {
  Report report{.rows = std::move(rows)};
  conclude(report, {});
  return !report.passed || std::ranges::any_of(report.rows, is_change, &Row::verdict);
}

/// A hundred rows that each take one of two values.
std::vector<Result> two_valued_rows(Random& random, Sides<double> values, const std::string& unit) {
  std::vector<Result> results(100);
  for (std::size_t i = 0; i < results.size(); ++i)
    results[i] = result(std::to_string(i), random() % 2 == 0 ? values.previous : values.current, unit);
  return results;
}

TEST(FalseAlarms, ValuesThatRepeatByLuckAreNotExact) {
  for (const auto& [values, unit] :
       {std::pair(Sides<double>{20, 21}, "allocs"), std::pair(Sides<double>{1, 2}, "allocs"),
        std::pair(Sides<double>{512, 455}, "MB/s"), std::pair(Sides<double>{4096, 8192}, "B")}) {
    int alarms = 0;
    for (const int count : {2, 3, 4, 5, 6, 8, 11}) {
      for (int seed = 0; seed < 3; ++seed) {
        Random random(100 * count + seed);
        const auto process = [&, two = values, name = unit](Side, int) {
          return two_valued_rows(random, two, name);
        };
        Sides<Observations> files;
        for (int i = 0; i < 2 * count; ++i) files[both_sides.at(i % 2)].add({process({}, 0)});
        alarms +=
            int(raises_alarm(run_rounds(process, count))) + int(raises_alarm(judge_unpaired(files, {}, {})));
      }
    }
    EXPECT_LE(alarms, 1) << values.previous << unit;
  }
}

TEST(FalseAlarms, ACountThatNeverVariesIsStillExact) {
  const auto rows = run_rounds(
      [](Side side, int) { return std::vector{result("a", side == Side::current ? 21 : 20, "allocs")}; }, 4);
  EXPECT_EQ(rows.at(0).verdict, Verdict::regressed);
}

TEST(FalseAlarms, NoPeriodicLoadResonatesWithTheOrderOfTheSides) {
  for (const int rounds : {4, 8, 64}) {
    for (int period = 2; period <= 16; ++period) {
      for (int slow = 1; slow < period; slow += 1 + period / 4) {
        for (std::uint64_t seed = 0; seed < 16; ++seed) {
          Scheduler scheduler({{.max_rounds = rounds}}, {.seed = seed});
          Random random(seed);
          for (auto process = int(random() % 16); scheduler.next_round();) {
            RoundOutcome outcome;
            for (const Side side : scheduler.next_round()->order)
              outcome.sides[side].results = {
                  {result("a", (process++ % period < slow ? 1200 : 1000) + normal(random, 2))}};
            scheduler.record(outcome);
          }
          ASSERT_FALSE(raises_alarm(scheduler.conclude().rows))
              << slow << " of " << period << ", " << rounds << " rounds";
        }
      }
    }
  }
}

TEST(FalseAlarms, RoundNumbersAreACoarseClockOnlyIfNoFinerNoiseIsStated) {
  const auto verdict = [](std::optional<double> deviation) {
    Sides<Observations> sides;
    for (const Side side : both_sides) {
      Result one = result("a", side == Side::current ? 6e6 : 5e6);
      one.deviation = deviation;
      sides[side].add({{one}});
    }
    return judge_unpaired(sides, {}, {}).at(0).verdict;
  };
  EXPECT_EQ(verdict(2e4), Verdict::regressed);
  EXPECT_EQ(verdict(0), Verdict::inconclusive);
  EXPECT_EQ(verdict(std::nullopt), Verdict::inconclusive);
}

}  // namespace
}  // namespace benchgate::test
