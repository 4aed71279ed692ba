#include <rapidcheck.h>

#include "simulated_suite.hpp"

namespace benchgate::test {
namespace {

using namespace std::chrono_literals;
using ::testing::AllOf;
using ::testing::Contains;
using ::testing::EndsWith;

SimulatedSuite any_suite(std::uint64_t seed) {
  SimulatedSuite suite;
  suite.setup = {.can_narrow = *rc::gen::arbitrary<bool>(), .seed = seed};
  suite.plan.suite.max_rounds = *rc::gen::inRange(2, 40);
  for (int count = *rc::gen::inRange(1, 8); count > 0; --count) {
    suite.benchmarks.push_back({std::to_string(count), *rc::gen::element(1.0, 1.0, 1.03, 0.8, 3.0),
                                *rc::gen::element(0.001, 0.02, 0.2), *rc::gen::element(0.01, 0.1, 5.0)});
  }
  return suite;
}

/// A round in which the benchmark had the GPU, alone unless `others_busy`.
RoundSamples gpu_conditions(bool others_busy) {
  const GpuSample running{.utilization = 100, .processes = {{4242}}};
  return {.during = {{running}, {running}}, .after = {.utilization = others_busy ? 90U : 0U}};
}

TEST(Scheduler, KeepsItsLimitsAndLosesNoBenchmark) {
  EXPECT_TRUE(rc::check([](std::uint64_t seed) {
    SimulatedSuite suite = any_suite(seed);
    suite.tells_costs = true;
    suite.plan.suite.budget = Seconds(*rc::gen::inRange(1, 200));
    const SuiteOutcome outcome = suite.run();
    RC_ASSERT(outcome.rows.size() == suite.benchmarks.size());
    RC_ASSERT(std::ssize(suite.requests) <= suite.plan.suite.max_rounds);
    // Only the first round may go beyond the budget.
    Random random;
    RC_ASSERT(suite.elapsed <= suite.plan.suite.budget + suite.play({}, random).duration + 1ms);
  }));
}

TEST(Scheduler, TheFirstRoundIsCutShortButItsRepeatIsNot) {
  SimulatedSuite suite{{{"same"}}};
  suite.mishap = [](std::size_t round, const RoundRequest& /*request*/, RoundOutcome& outcome) {
    if (round == 0) outcome.sides.current = {.failure = {{"the program hung"}}};
  };
  EXPECT_EQ(suite.run().rows.at(0).verdict, Verdict::unchanged);
  EXPECT_EQ(suite.requests.at(0).order[0], Side::previous);
  HangLimit first = suite.requests.at(0).hang_limit;
  EXPECT_EQ(first.timeout(), suite.plan.suite.budget);
  first.longest = 1s;
  EXPECT_EQ(first.timeout(), 1min);
  EXPECT_GT(suite.requests.at(1).hang_limit.timeout(), suite.plan.suite.run_timeout);
  EXPECT_EQ(suite.requests.at(2).hang_limit.timeout(), 1min);
}

TEST(Scheduler, ABenchmarkThatHangsIsFoundHoweverSmallTheBudget) {
  SimulatedSuite suite;
  for (int i = 0; i < 100; ++i) suite.benchmarks.push_back({std::to_string(i)});
  suite.benchmarks[41].crashes_on = Side::current;
  suite.plan.suite.budget = 30s;
  suite.mishap = [](std::size_t /*round*/, const RoundRequest& /*request*/, RoundOutcome& outcome) {
    if (outcome.sides.current.failure) outcome.elapsed += 1min;
  };
  const auto rows = suite.run().rows;
  EXPECT_EQ(row_named(rows, "41").verdict, Verdict::failed);
  EXPECT_EQ(std::ranges::count(rows, Verdict::unchanged, &Row::verdict), 99);
}

TEST(Scheduler, ACrashOfANewBenchmarkThatWasNeverNamedCostsNoOtherRow) {
  for (const auto& benchmarks :
       {std::vector<SimulatedBenchmark>{{"old"}}, std::vector<SimulatedBenchmark>{{"old"}, {"older"}}}) {
    SimulatedSuite suite{benchmarks};
    suite.mishap = [&](std::size_t /*round*/, const RoundRequest& request, RoundOutcome& outcome) {
      if (request.selection) return;
      outcome.sides.current = {.failure = {{"the program crashed"}}, .may_have_more = true};
      for (const SimulatedBenchmark& one : benchmarks) outcome.sides.current.selectable.insert(one.name);
    };
    const SuiteOutcome outcome = suite.run();
    EXPECT_EQ(row_named(outcome.rows, "old").verdict, Verdict::unchanged);
    EXPECT_THAT(outcome.problems.at(0).message, HasSubstr("only this side has"));
  }
}

TEST(Scheduler, TheFirstBenchmarkIsNotTakenForSlowBecauseOfTheStartUp) {
  SimulatedSuite suite{{{"first"}, {"second"}, {"third"}, {"fourth"}}};
  suite.tells_costs = true;
  suite.plan.suite.budget = 12s;
  suite.mishap = [](std::size_t /*round*/, const RoundRequest& /*request*/, RoundOutcome& outcome) {
    for (const Side side : both_sides) *outcome.sides[side].results.benchmarks.front().cost += 1;
    outcome.elapsed = outcome.duration += 2s;
  };
  const SuiteOutcome outcome = suite.run();
  EXPECT_EQ(row_named(outcome.rows, "first").verdict, Verdict::unchanged);
  EXPECT_THAT(outcome.notes, Not(Contains(HasSubstr("Too slow"))));
}

TEST(RoundCost, ABenchmarkThatIsATrifleBesideTheStartUpIsNotTooSlow) {
  const auto too_slow = [](double first) {
    RoundOutcome outcome;
    for (const char* name : {"first", "second", "third", "fourth"})
      outcome.sides.current.results.benchmarks.push_back({.id = {.name = name}, .cost = 0.01});
    outcome.sides.current.results.benchmarks.front().cost = first;
    outcome.duration = Seconds(2 + first);
    RoundCost cost;
    cost.add(std::nullopt, outcome);
    return cost.too_slow_for(10s);
  };
  EXPECT_TRUE(too_slow(0.1).empty());
  EXPECT_EQ(too_slow(3), std::set<std::string>{"first"});
}

TEST(Scheduler, AnInterruptKeepsTheRoundsThatWereFinished) {
  const SimulatedSuite suite{{{"slower", 10}}};
  Random random;
  Scheduler scheduler({}, {});
  for (int round = 0; round < 3; ++round) scheduler.record(suite.play(*scheduler.next_round(), random));
  scheduler.interrupt();
  EXPECT_FALSE(scheduler.next_round());
  EXPECT_EQ(scheduler.conclude().rows.at(0).verdict, Verdict::regressed);
}

TEST(Scheduler, AProgramThatCannotBeNarrowedIsNeverAskedTo) {
  EXPECT_TRUE(rc::check([](std::uint64_t seed) {
    SimulatedSuite suite = any_suite(seed);
    suite.setup.can_narrow = false;
    suite.run();
    RC_ASSERT(std::ranges::none_of(
        suite.requests, [](const RoundRequest& request) { return request.selection.has_value(); }));
  }));
}

TEST(Scheduler, RaisingTheLimitOnRoundsChangesNoEarlyDecision) {
  EXPECT_TRUE(rc::check([](std::uint64_t seed) {
    SimulatedSuite usual{{{"a", 1 + *rc::gen::inRange(0, 100) / 1000.0, 0.015}}};
    usual.setup.seed = seed;
    SimulatedSuite patient = usual;
    patient.plan.suite.max_rounds = most_rounds;
    const Row row = usual.run().rows.at(0);
    RC_PRE(row.verdict != Verdict::inconclusive && usual.requests.size() < 64U);
    RC_ASSERT(patient.run().rows.at(0).interval->high == row.interval->high);
    RC_ASSERT(patient.requests.size() == usual.requests.size());
  }));
}

TEST(Scheduler, DecidedBenchmarksStopRunning) {
  SimulatedSuite suite{{{"same"}, {"slower", 1.1}}};
  const auto rows = suite.run().rows;
  EXPECT_EQ(row_named(rows, "same").verdict, Verdict::unchanged);
  EXPECT_EQ(row_named(rows, "slower").verdict, Verdict::regressed);
  EXPECT_EQ(suite.rounds_of("same"), 4);
  EXPECT_EQ(suite.rounds_of("slower"), 8);
}

TEST(Scheduler, AHopelessBenchmarkStopsEarlyButOneWithSignsOfAChangeGoesOn) {
  SimulatedSuite suite{{{"hopeless", 1, 0}, {"suspect", 1.08, 0}}};
  suite.mishap = [](std::size_t round, const RoundRequest& /*request*/, RoundOutcome& outcome) {
    for (Result& result : outcome.sides.current.results.benchmarks)
      result.value *= round % 2 == 0 ? 1.1 : 1 / 1.1;
  };
  const auto rows = suite.run().rows;
  EXPECT_EQ(row_named(rows, "hopeless").verdict, Verdict::inconclusive);
  EXPECT_EQ(suite.rounds_of("hopeless"), 8);
  EXPECT_EQ(row_named(rows, "suspect").verdict, Verdict::regressed);
  EXPECT_GT(suite.rounds_of("suspect"), 20);
}

TEST(Scheduler, SlowBenchmarksLeaveTheQuickOnesTheirRounds) {
  SimulatedSuite suite{{{"copy"}, {"reverse", 1.2}, {"latency", 1.05, 0.002, 50}}};
  suite.tells_costs = true;
  suite.plan.suite.budget = 60s;
  const SuiteOutcome outcome = suite.run();
  EXPECT_EQ(row_named(outcome.rows, "reverse").verdict, Verdict::regressed);
  EXPECT_EQ(row_named(outcome.rows, "reverse").basis, Basis::paired);
  EXPECT_EQ(row_named(outcome.rows, "latency").basis, Basis::threshold);
  EXPECT_THAT(outcome.notes, Contains(HasSubstr("one value a side and the unpaired threshold: latency.")));
}

TEST(Scheduler, ASlowBenchmarkIsNamedWholeSoThatItCanBeSearchedFor) {
  const std::string name = std::string(150, 'x') + "/n=1024";
  SimulatedSuite suite{{{"copy"}, {name, 1.05, 0.002, 50}}};
  suite.tells_costs = true;
  suite.plan.suite.budget = 60s;
  EXPECT_THAT(suite.run().notes, Contains(HasSubstr(": " + name + '.')));
}

TEST(Scheduler, SlowBenchmarksGetWhatIsLeftOfTheBudget) {
  SimulatedSuite suite{{{"copy"}, {"latency", 2, 0.002, 10}}};
  suite.tells_costs = true;
  suite.plan.suite.budget = 50s;
  const SuiteOutcome outcome = suite.run();
  EXPECT_EQ(row_named(outcome.rows, "latency").verdict, Verdict::regressed);
  EXPECT_THAT(outcome.notes, Contains(HasSubstr("judged by 3 paired rounds: latency.")));
}

TEST(Scheduler, AFilterThatFailsIsDroppedForBothSides) {
  SimulatedSuite suite{{{"same"}, {"slower", 1.1}}};
  suite.mishap = [](std::size_t /*round*/, const RoundRequest& request, RoundOutcome& outcome) {
    if (request.selection) outcome.sides.previous = {.missed_selection = true};
  };
  const SuiteOutcome outcome = suite.run();
  EXPECT_EQ(row_named(outcome.rows, "slower").samples.previous.size(), 8U);
  EXPECT_EQ(suite.rounds_of("same"), 8);
  EXPECT_THAT(outcome.problems, IsEmpty());
  EXPECT_THAT(outcome.notes, ElementsAre(HasSubstr("it was run whole")));
}

TEST(Scheduler, WhatGoesWrongOnABusyGpuIsForgotten) {
  SimulatedSuite suite{{{"same"}}};
  suite.mishap = [](std::size_t round, const RoundRequest& /*request*/, RoundOutcome& outcome) {
    outcome.gpu = gpu_conditions(round == 1);
    if (round == 1) outcome.sides.current = {.failure = {{"out of memory", ""}}};
  };
  const SuiteOutcome outcome = suite.run();
  EXPECT_EQ(outcome.rows.at(0).verdict, Verdict::unchanged);
  EXPECT_THAT(outcome.problems, IsEmpty());
  EXPECT_TRUE(suite.requests.at(2).longest_wait);
  EXPECT_FALSE(outcome.gpu_rounds.at(1).kept);
}

TEST(Scheduler, ProgressTellsWhatIsUndecidedTheTimeLeftAndTheRegressions) {
  SimulatedSuite suite{{{"same", 1, 0.002, 1}, {"reverse", 2, 0.002, 1}}};
  suite.run();
  EXPECT_EQ(suite.progress.at(0), "round 1 of at most 64, at most 10 min left");
  EXPECT_EQ(suite.progress.at(6),
            "round 7 of at most 64, 1 of 2 undecided, at most 9 min 40 s left; 1 regression so far: reverse");
}

TEST(Scheduler, ProgressCountsABenchmarkOnceAndNotItsDetails) {
  SimulatedSuite suite{{{"same", 1, 0.002, 1}, {"reverse", 2, 0.002, 1}}};
  suite.mishap = [](std::size_t /*round*/, const RoundRequest& /*request*/, RoundOutcome& outcome) {
    for (const Side side : both_sides) {
      std::vector<Result>& results = outcome.sides[side].results.benchmarks;
      for (Result other : std::vector(results)) {
        other.id.metric = gpu_time_metric;
        results.push_back(other);
        other.id.metric = peak_memory_metric;
        other.value = side == Side::current ? 2 : 1;
        other.is_detail = true;
        results.push_back(other);
      }
    }
  };
  suite.run();
  EXPECT_THAT(suite.progress.at(6),
              AllOf(HasSubstr(" of 2 undecided"), EndsWith("; 1 regression so far: reverse")));
}

TEST(Scheduler, ANewSuiteRunsOnce) {
  SimulatedSuite suite{{{"new"}}};
  suite.setup.has_program.previous = false;
  EXPECT_EQ(suite.run().rows.at(0).verdict, Verdict::added);
  EXPECT_EQ(suite.requests.size(), 1U);
}

/// Of 300 comparisons of a suite with itself, those that flag a row. Each parent biases each small row by 3%.
int false_alarms_with(std::size_t rounds_for_each_parent) {
  int alarms = 0;
  for (std::uint64_t seed = 0; seed < 300; ++seed) {
    SimulatedSuite suite{.setup = {.can_narrow = true, .seed = seed}};
    for (int i = 0; i < 6; ++i) suite.benchmarks.push_back({std::to_string(i), 1, 0.005});
    Random random(seed + 1000);
    std::map<std::pair<Side, std::string>, double> luck;
    suite.mishap = [&](std::size_t round, const RoundRequest& /*request*/, RoundOutcome& outcome) {
      if (round % rounds_for_each_parent == 0) luck.clear();
      for (const Side side : both_sides) {
        for (Result& one : outcome.sides[side].results.benchmarks)
          one.value *= luck.try_emplace({side, one.id.name}, std::exp(normal(random, 0.03))).first->second;
      }
    };
    alarms +=
        std::ranges::any_of(suite.run().rows,
                            [](const Row& row) {
                              return row.verdict == Verdict::regressed || row.verdict == Verdict::improved;
                            })
            ? 1
            : 0;
  }
  return alarms;
}

TEST(Scheduler, AParentsLuckRaisesNoAlarmIfEachRoundHasAnotherParent) {
  EXPECT_LE(false_alarms_with(1), 3);
  EXPECT_GT(false_alarms_with(8), 100) << "which is why a parent serves only one round";
}

}  // namespace
}  // namespace benchgate::test
