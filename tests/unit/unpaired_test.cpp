#include "verdict/judge/unpaired.hpp"

#include "samples.hpp"
#include "verdict/judge/changes.hpp"
#include "verdict/judge/conclusion.hpp"

namespace benchgate::test {
namespace {

Report judged(const std::vector<Result>& previous, const std::vector<Result>& current,
              const Policy& policy = {}, const History& history = {}) {
  Sides<Observations> sides;
  sides.previous.add({previous});
  sides.current.add({current});
  Report report{.rows = judge_unpaired(sides, history, policy)};
  conclude(report, policy);
  return report;
}

Result with_status(const std::string& name, Status status) {
  return {.id = {.name = name}, .status = status};
}

/// Thirty commits of one benchmark around 1001 ns, with `noise`.
History history_of(const std::string& name, double noise) {
  Random random(7);
  History history{.series = {{{.name = name}}}};
  for (int commit = 0; commit < 30; ++commit) {
    history.commits.push_back(std::to_string(commit));
    history.series[0].values.push_back(1001 * std::exp(normal(random, noise)));
  }
  return history;
}

Row against(const History& history, double current, const Policy& policy = {}) {
  return judged({result("a", history.series[0].values.back())}, {result("a", current)}, policy, history)
      .rows.at(0);
}

TEST(Unpaired, BareNumbersUseTheUnpairedThreshold) {
  const Report report = judged({result("a", 101), result("b", 101), result("c", 101)},
                               {result("a", 105), result("b", 120), result("c", 140)});
  EXPECT_EQ(report.rows[0].verdict, Verdict::unchanged);
  EXPECT_EQ(report.rows[1].verdict, Verdict::inconclusive);
  EXPECT_EQ(report.rows[2].verdict, Verdict::regressed);
  EXPECT_EQ(report.rows[2].basis, Basis::threshold);
}

TEST(Unpaired, SpreadAllowsForWhatOneProcessCannotShow) {
  const auto verdict = [](double current, double deviation) {
    std::vector<Result> sides{result("a", 1001), result("a", current)};
    for (Result& side : sides) side.deviation = deviation;
    const Row row = judged({sides[0]}, {sides[1]}).rows.at(0);
    EXPECT_EQ(row.basis, Basis::spread);
    return row.verdict;
  };
  EXPECT_EQ(verdict(1040, 0.1), Verdict::unchanged);
  EXPECT_EQ(verdict(1150, 0.1), Verdict::regressed);
  EXPECT_EQ(verdict(1150, 100), Verdict::inconclusive);
}

TEST(Unpaired, SeveralProcessesFindASmallChange) {
  Random random(3);
  Sides<Observations> sides;
  for (int process = 0; process < 10; ++process) {
    sides.previous.add({{result("a", 1000 + normal(random, 5)), result("b", 1000 + normal(random, 5))}});
    sides.current.add({{result("a", 1040 + normal(random, 5)), result("b", 1000 + normal(random, 5))}});
  }
  const auto rows = judge_unpaired(sides, {}, {});
  EXPECT_EQ(rows[0].basis, Basis::processes);
  EXPECT_EQ(rows[0].verdict, Verdict::regressed);
  EXPECT_EQ(rows[1].verdict, Verdict::unchanged);
}

TEST(Unpaired, HistorySetsEachBenchmarksOwnBar) {
  EXPECT_EQ(against(history_of("a", 0.005), 1070).verdict, Verdict::regressed);
  EXPECT_EQ(against(history_of("a", 0.005), 1070).basis, Basis::history);
  EXPECT_EQ(against(history_of("a", 0.005), 930).verdict, Verdict::improved);
  EXPECT_NE(against(history_of("a", 0.2), 1400).verdict, Verdict::regressed);
}

TEST(Unpaired, HistoryRemembersSpikesButNotSteps) {
  History spiky = history_of("a", 0.005);
  spiky.series[0].values[12] *= 1.6;
  EXPECT_EQ(against(spiky, 1500).verdict, Verdict::inconclusive);
  History stepped = history_of("a", 0.005);
  for (std::size_t commit = 0; commit < 15; ++commit) stepped.series[0].values[commit] *= 1.6;
  EXPECT_EQ(against(stepped, 1500).verdict, Verdict::regressed);
}

TEST(Unpaired, ARegressionIsNotBlamedOnTheNextCommit) {
  History history = history_of("a", 0.005);
  history.series[0].values.back() = 1500;
  EXPECT_EQ(against(history, 1502).verdict, Verdict::unchanged);
}

TEST(Unpaired, HistoryFromAnotherSuiteOrEpochIsNotUsed) {
  History other_suite = history_of("a", 0.005);
  other_suite.series[0].id.suite = "other";
  EXPECT_EQ(against(other_suite, 1070).basis, Basis::threshold);
  History new_driver = history_of("a", 0.005);
  new_driver.epoch_starts = {28};
  EXPECT_EQ(against(new_driver, 1070).basis, Basis::threshold);
}

TEST(Unpaired, HistoryFollowsARename) {
  EXPECT_EQ(against(history_of("old", 0.005), 1070, {.renames = {{"old", "a"}}}).basis, Basis::history);
}

TEST(Unpaired, AUnitIsConvertedOrElseGetsNoRatio) {
  EXPECT_EQ(judged({result("a", 2, "GB")}, {result("a", 2000, "MB")}).rows.at(0).ratio, 1);
  const Row row = judged({result("a", 2, "GB")}, {result("a", 2000, "cycles")}).rows.at(0);
  EXPECT_EQ(row.ratio, std::nullopt);
  EXPECT_THAT(row.note, HasSubstr("the unit changed"));
}

TEST(Unpaired, TheCurrentSideCannotRedefineBetter) {
  Result grown = result("a", 200, "B");
  grown.metric.better = Better::higher;
  EXPECT_EQ(judged({result("a", 100, "B")}, {grown}).verdict, ReportVerdict::regressed);
}

TEST(Unpaired, ACountThatLeavesZeroHasRegressed) {
  const History zeros{std::vector<std::string>(5), {{{.name = "a"}, Metric("B"), std::vector<double>(5)}}};
  EXPECT_EQ(judged({result("a", 0, "B")}, {result("a", 4096, "B")}, {}, zeros).verdict,
            ReportVerdict::regressed);
}

TEST(Conclusion, ARegressionThatIsLetThroughCarriesNoBrokenBuild) {
  Report report = judged({result("a", 101)}, {result("a", 303)});
  report.problems = {{"other", Side::current, Step::build}};
  conclude(report, {.fail_on = {ReportVerdict::error}});
  EXPECT_FALSE(report.passed);
}

TEST(Conclusion, FollowsTheTableOfVerdicts) {
  const Result a = result("a", 101);
  const Result b = result("b", 101);
  EXPECT_EQ(judged({a}, {b}).verdict, ReportVerdict::error);
  EXPECT_EQ(judged({a, b}, {a, with_status("b", Status::failed)}).verdict, ReportVerdict::regressed);
  EXPECT_EQ(judged({a, b}, {a, with_status("b", Status::skipped)}).verdict, ReportVerdict::unconfirmed);
  EXPECT_EQ(judged({a}, {a, with_status("b", Status::failed)}).verdict, ReportVerdict::incomplete);
  EXPECT_EQ(judged({a, b}, {a}).verdict, ReportVerdict::incomplete);
  EXPECT_EQ(judged({a}, {result("a", 120)}).verdict, ReportVerdict::incomplete);
  EXPECT_EQ(judged({a}, {result("a", 51)}).verdict, ReportVerdict::improved);
  EXPECT_EQ(judged({a}, {a, b}).verdict, ReportVerdict::unchanged);
}

TEST(Conclusion, FailOnAndGateDecideTheExitCode) {
  const std::vector before{result("a", 101), result("b", 101)};
  const std::vector slower{result("a", 203), result("b", 101)};
  EXPECT_EQ(exit_code(judged(before, slower)), 1);
  EXPECT_EQ(exit_code(judged(before, slower, {.fail_on = {}})), 0);
  EXPECT_EQ(exit_code(judged(before, slower, {.rules = {{.match = "a", .gate = false}}})), 0);
  EXPECT_EQ(exit_code(judged(before, {before[0]}, {.fail_on = {ReportVerdict::incomplete}})), 1);
  EXPECT_EQ(exit_code(judged(before, {result("c", 1)})), 3);
}

TEST(Conclusion, TheGeometricMeanCoversOnlyRowsWithARatio) {
  Result rate = result("rate", 100, "ops/s");
  rate.metric.better = Better::higher;
  Result lower_rate = rate;
  lower_rate.value = 50;
  const Report report = judged({result("a", 101), result("zero", 0), result("gone", 9), rate},
                               {result("a", 808), result("zero", 5), result("new", 9), lower_rate});
  EXPECT_NEAR(*summarise(report).geometric_mean, 4, 1e-9);
}

TEST(Renames, OnlyPairARemovedRowWithANewOne) {
  const Policy swap{.renames = {{"fast", "slow"}, {"slow", "fast"}}};
  const Report report =
      judged({result("fast", 101), result("slow", 303)}, {result("fast", 303), result("slow", 101)}, swap);
  EXPECT_EQ(row_named(report.rows, "fast").verdict, Verdict::regressed);
}

TEST(Renames, CannotLoosenAGate) {
  const Policy policy{.rules = {{.match = "noisy/*", .gate = false}}, .renames = {{"*", "noisy/*"}}};
  EXPECT_EQ(judged({result("a", 101)}, {result("noisy/a", 303)}, policy).verdict, ReportVerdict::regressed);
}

TEST(Renames, AreSuggestedAndThenWork) {
  const std::vector before{result("array/copy", 1), result("array/sum", 2), result("launch", 3),
                           result("scan<int>", 4)};
  const std::vector after{result("private device array/copy", 1), result("private device array/sum", 2),
                          result("launch", 3), result("scan<int32>", 4)};
  const auto suggested = judged(before, after).suggested_renames;
  ASSERT_EQ(suggested.size(), 2U);
  EXPECT_EQ(suggested[0].from, "array/*");
  EXPECT_EQ(suggested[0].to, "private device array/*");
  Policy advised;
  advised.renames.append(suggested);
  const Report renamed = judged(before, after, advised);
  EXPECT_EQ(summarise(renamed)[Verdict::unchanged], 4U);
  EXPECT_THAT(judged({result("sort", 1)}, {result("memcpy", 1)}).suggested_renames, IsEmpty());
}

TEST(Changes, NameTheirCommitRangeAndSkipTestbedChanges) {
  History history = history_of("a", 0.005);
  for (std::size_t commit = 18; commit < 30; ++commit) history.series[0].values[commit] *= 1.1;
  history.series[0].values[17] = std::nan("");
  const auto changes = find_changes(history, {});
  ASSERT_EQ(changes.size(), 1U);
  EXPECT_EQ(changes[0].commit.previous, "16");
  EXPECT_EQ(changes[0].commit.current, "18");
  history.epoch_starts = {18};
  EXPECT_THAT(find_changes(history, {}), IsEmpty());
}

}  // namespace
}  // namespace benchgate::test
