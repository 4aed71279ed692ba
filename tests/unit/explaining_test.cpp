#include "reporting/render/commands.hpp"
#include "reporting/render/render.hpp"
#include "samples.hpp"
#include "verdict/judge/bisect_search.hpp"
#include "verdict/rounds/disturbance_filter.hpp"

namespace benchgate::test {
namespace {

/// A round in which the benchmark is the only process.
RoundSamples gpu_round(std::set<Throttle> throttles = {}) {
  const GpuSample running{{1980, 2600, 50, std::move(throttles)}, 100, {{4242}}};
  return {.during = {{running}, {running}}};
}

std::vector<bool> accepted(const DisturbanceFilter& screen) {
  std::vector<bool> rounds(screen.rounds());
  for (std::size_t round = 0; round < rounds.size(); ++round) rounds[round] = screen.accepts(round);
  return rounds;
}

TEST(DisturbanceFilter, RefusesThrottlingUntilItProvesUsual) {
  DisturbanceFilter screen("");
  screen.add(gpu_round({Throttle::power_limit}));
  screen.add(gpu_round({Throttle::power_limit}));
  EXPECT_THAT(accepted(screen), ElementsAre(false, false));
  DisturbanceFilter out_of_budget = screen;
  out_of_budget.close();
  EXPECT_THAT(accepted(out_of_budget), ElementsAre(true, true));
  screen.add(gpu_round({Throttle::power_limit, Throttle::thermal}));
  EXPECT_THAT(accepted(screen), ElementsAre(true, true, false));
}

TEST(DisturbanceFilter, NoticesAProcessThatComesAndGoesUnlessItAlwaysDoes) {
  RoundSamples visited = gpu_round();
  visited.during.current[0].processes.push_back({77});
  DisturbanceFilter screen("");
  screen.add(gpu_round());
  screen.add(visited);
  EXPECT_THAT(accepted(screen), ElementsAre(true, false));
  screen.add(visited);
  screen.add(visited);
  EXPECT_THAT(accepted(screen), ElementsAre(true, true, true, true));
}

TEST(DisturbanceFilter, NeverGetsUsedToABusyGpu) {
  RoundSamples busy = gpu_round();
  busy.after.utilization = 60;
  DisturbanceFilter screen("");
  for (int round = 0; round < 4; ++round) screen.add(busy);
  screen.close();
  EXPECT_THAT(accepted(screen), ElementsAre(false, false, false, false));
}

TEST(DisturbanceFilter, TellsWorkFromPresence) {
  EXPECT_FALSE((GpuSample{.utilization = 0, .processes = {{77}}}.is_busy()));
  EXPECT_TRUE((GpuSample{.utilization = 30, .processes = {{77}}}.is_busy()));
  EXPECT_FALSE((GpuSample{.utilization = 30, .processes = {{900, true}}}.is_busy()));
  EXPECT_TRUE((GpuSample{.utilization = 95, .processes = {{900, true}}}.is_busy()));
}

/// Returns how many commits it measured.
std::size_t search(Speeds& speeds, const std::function<Speed(std::size_t)>& truth) {
  speeds.front() = Speed::fast;
  speeds.back() = Speed::slow;
  std::size_t probes = 0;
  for (; const auto next = next_probe(speeds); ++probes) speeds[*next] = truth(*next);
  return probes;
}

TEST(BisectSearch, StepsOverABrokenMidpointWhereverTheCulpritIs) {
  for (std::size_t culprit = 1; culprit <= 32; ++culprit) {
    Speeds speeds(33);
    const std::size_t probes = search(speeds, [&](std::size_t commit) {
      return commit == 16 ? Speed::skipped : commit >= culprit ? Speed::slow : Speed::fast;
    });
    const auto expected =
        culprit == 16 || culprit == 17 ? Sides<std::size_t>{15, 17} : Sides{culprit - 1, culprit};
    EXPECT_EQ(narrowest_bounds(speeds), expected) << culprit;
    EXPECT_LE(2 + probes, 9) << culprit;
  }
}

TEST(BisectSearch, LeavesABrokenStretchAndGivesUpOnNoise) {
  Speeds speeds(1001);
  const auto truth = [](std::size_t commit) {
    return commit >= 400 && commit < 600 ? Speed::skipped : commit >= 900 ? Speed::slow : Speed::fast;
  };
  EXPECT_LE(search(speeds, truth), 15);
  EXPECT_EQ(narrowest_bounds(speeds).current, 900);
  Speeds noisy(1001);
  EXPECT_EQ(search(noisy, [](std::size_t /*commit*/) { return Speed::undecided; }), 3);
}

TEST(BisectSearch, ANoisyCommitGoesToTheEndThatItsIntervalAllows) {
  const auto speed = [](Interval interval, Better better, double at_bad_end) {
    const Row row{
        .metric = Metric("", better), .status = {Status::ok, Status::ok}, .ratio = 1, .interval = interval};
    return judge_probe({.rows = {row}}, std::vector<Suspect>{{.ratio = at_bad_end}}).speed;
  };
  EXPECT_EQ(speed({0.95, 1.05}, Better::lower, 1.5), Speed::fast);
  EXPECT_EQ(speed({0.95, 1.05}, Better::higher, 0.5), Speed::fast);
  EXPECT_EQ(speed({0.95, 1.05}, Better::lower, 1.05), Speed::undecided);
  EXPECT_EQ(judge_probe({}, std::vector<Suspect>(1)).speed, Speed::skipped);
}

TEST(BisectCommand, QuotesNamesAndPutsTheWorstFirst) {
  const std::string good(40, 'a');
  const std::string bad(40, 'b');
  Report report{.revision = {{good}, {bad}},
                .rows = {{.id = {"s", "-copy\n$(x)"}, .verdict = Verdict::regressed, .ratio = 1.1},
                         {.id = {"s", "calm"}, .verdict = Verdict::unchanged, .ratio = 1},
                         {.id = {"s", "it's<T*>"}, .verdict = Verdict::regressed, .ratio = 2}}};
  const std::string command = bisect_command(report);
  EXPECT_EQ(command, "benchgate bisect " + good + ' ' + bad +
                         R"-( --suite s --filter 'it'\''s<T\*>' --filter='-copy?$(x)')-");
  EXPECT_THAT(render_report(report, {.format = Format::markdown, .suggest_bisect = true}),
              HasSubstr(command));
  report.revision.current.modified = true;
  EXPECT_EQ(bisect_command(report), "");
}

}  // namespace
}  // namespace benchgate::test
