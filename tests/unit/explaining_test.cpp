#include "reporting/render/commands.hpp"
#include "reporting/render/render.hpp"
#include "samples.hpp"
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
