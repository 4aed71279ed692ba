#include "reporting/render/sweeps.hpp"
#include "samples.hpp"
#include "verdict/judge/unpaired.hpp"

namespace benchgate::test {
namespace {

/// How much slower a state is, given its key type and its size.
using Slowdown = std::function<double(int, int)>;

/// One process of a sweep of 4 key types, 5 value types and 6 sizes. The small sizes share the process's
/// luck.
ResultSet sweep_process(Random& random, double luck, const Slowdown& slowdown) {
  ResultSet results;
  for (int key = 0; key < 4; ++key) {
    for (int value = 0; value < 5; ++value) {
      for (int size = 0; size < 6; ++size) {
        const double time = 1234 * std::pow(8, size) * (1 + 0.1 * key + 0.03 * value) * slowdown(key, size) *
                            (size < 2 ? luck : 1) * std::exp(normal(random, 0.002));
        Result state = result("scan", time);
        state.axes = {{"KeyT", "I" + std::to_string(8 << key)},
                      {"ValueT", std::to_string(value)},
                      {"Size", std::to_string(size)}};
        for (const auto& [axis, text] : state.axes)
          state.id.name.append("/").append(axis).append("=").append(text);
        state.deviation = 0.01 * time;
        results.benchmarks.push_back(std::move(state));
      }
    }
  }
  return results;
}

Report compared(std::uint64_t seed, double luck, const Slowdown& slowdown,
                const std::vector<std::string>& filters = {}) {
  Random random(seed);
  Sides<Observations> sides;
  sides.previous.add(sweep_process(random, 1, [](int, int) { return 1; }));
  sides.current.add(sweep_process(random, luck, slowdown));
  return {.rows = judge_unpaired(sides, {}, {}, 1, filters)};
}

TEST(Sweep, AProcessesLuckIsNoChange) {
  for (std::uint64_t seed = 0; seed < 10; ++seed) {
    const Report report = compared(seed, seed % 2 == 0 ? 1.03 : 0.97, [](int, int) { return 1; });
    EXPECT_EQ(report.rows[0].basis, Basis::sweep);
    EXPECT_EQ(summarise(report)[Verdict::unchanged], 120U) << seed;
  }
}

TEST(Sweep, StatesThatShareAnAxisValueAreFoundTogetherAndSummedUp) {
  const Report report = compared(1, 1.03, [](int key, int) { return key == 3 ? 1.04 : 1; });
  EXPECT_EQ(summarise(report)[Verdict::regressed], 30U);
  EXPECT_THAT(summarise_sweeps(report).at(0).sentence, HasSubstr("30 got slower, and all 30 have KeyT=I64"));
}

TEST(Sweep, AShiftOfEveryStateBeyondLuckIsAChange) {
  EXPECT_EQ(summarise(compared(1, 1, [](int, int) { return 1.08; }))[Verdict::regressed], 120U);
  EXPECT_EQ(summarise(compared(1, 1, [](int, int) { return 0.9; }))[Verdict::improved], 120U);
}

TEST(Sweep, TheStatesThatWereSparedAreNotCalledFaster) {
  for (const int slowed_keys : {2, 3}) {
    const Summary summary =
        summarise(compared(1, 1, [&](int key, int) { return key < slowed_keys ? 1.1 : 1; }));
    EXPECT_EQ(summary[Verdict::regressed], 30U * slowed_keys);
    EXPECT_EQ(summary[Verdict::improved], 0U);
  }
}

TEST(Sweep, AFilterKeepsTheHiddenNeighboursAndNarrowsTheInterval) {
  const auto one_slower = [state = 0](int, int) mutable { return ++state == 120 ? 1.1 : 1; };
  const Row among_all = compared(1, 1, one_slower).rows.at(89);
  const Report alone = compared(1, 1, one_slower, {"scan/KeyT=I64/ValueT=4/Size=5"});
  ASSERT_EQ(alone.rows.size(), 1U);
  ASSERT_EQ(alone.rows[0].id, among_all.id);
  EXPECT_EQ(among_all.verdict, Verdict::regressed);
  EXPECT_EQ(alone.rows[0].basis, Basis::sweep);
  EXPECT_LT(alone.rows[0].interval->confidence, among_all.interval->confidence);
}

}  // namespace
}  // namespace benchgate::test
