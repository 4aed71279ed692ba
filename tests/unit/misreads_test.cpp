// Files that could pass for something else, and rows that could be taken for one another.

#include <fmt/core.h>

#include "adapters/formats/results.hpp"
#include "core/util/limits.hpp"
#include "core/util/text.hpp"
#include "samples.hpp"
#include "verdict/judge/unpaired.hpp"

namespace benchgate::test {
namespace {

using Values = std::map<std::string, double>;
using Verdicts = std::map<std::string, Verdict>;

Values values_in(const std::string& text, const ReadOptions& options = {}) {
  Values values;
  for (const Result& result : read_results(text, "file", options).benchmarks)
    values[result.id.name] = result.status == Status::ok ? result.value : -1;
  return values;
}

std::string why_refused(const std::string& text) {
  return complaint([&] { values_in(text); });
}

Better direction_in(const std::string& text, const ReadOptions& options = {}) {
  return read_results(text, "file", options).benchmarks.at(0).metric.better;
}

Verdicts verdicts_between(const std::string& previous, const std::string& current) {
  Sides<Observations> sides;
  sides.previous.add(read_results(previous, "previous", {}));
  sides.current.add(read_results(current, "current", {}));
  Verdicts verdicts;
  for (const Row& row : judge_unpaired(sides, {}, {})) verdicts[row.id.name] = row.verdict;
  return verdicts;
}

std::string google_json(const std::vector<std::pair<int, double>>& families_and_times) {
  std::string rows;
  for (const auto& [family, time] : families_and_times) {
    rows +=
        fmt::format(R"({}{{"name": "copy", "run_type": "iteration", "family_index": {}, "real_time": {}}})",
                    rows.empty() ? "" : ",", family, time);
  }
  return R"({"benchmarks": [)" + rows + "]}";
}

/// Each state is a device, a value of the float axis P, and a time in seconds.
std::string nvbench_json(const std::vector<std::tuple<int, std::string, double>>& states) {
  std::string rows;
  for (const auto& [device, value, time] : states) {
    rows += fmt::format(
        R"({}{{"device": {}, "axis_values": [{{"name": "P", "type": "float64", "value": "{}"}}], "summaries":
      [{{"tag": "nv/cold/time/gpu/mean", "hint": "duration", "data": [{{"name": "value", "value": {}}}]}}]}})",
        rows.empty() ? "" : ",", device, value, time);
  }
  return R"({"devices": [{"id": 0, "name": "G"}, {"id": 1, "name": "G"}], "benchmarks": [{"name": "k", "states": [)" +
         rows + "]}]}";
}

TEST(Namesakes, AnIndexTellsThemApartInAnyOrder) {
  EXPECT_EQ(values_in(google_json({{7, 900}, {2, 1}, {7, 1100}, {2, 3}})),
            (Values{{"copy", 2}, {"copy #2", 1000}}));
}

TEST(Namesakes, GooglesOldJsonHasOnlyItsOrder) {
  const auto values = [](const std::string& rows) {
    return values_in(R"({"benchmarks": [)" + rows.substr(1) + "]}");
  };
  const auto bare = [](const char* name, int time) {
    return fmt::format(R"(,{{"name": "{}", "real_time": {}}})", name, time);
  };
  const auto numbered = [](int repetition, int time) {
    return fmt::format(R"(,{{"name": "a", "run_name": "a", "run_type": "iteration", "repetitions": 2, )"
                       R"("repetition_index": {}, "real_time": {}}})",
                       repetition, time);
  };
  const Values apart{{"a", 2}, {"a #2", 9}};
  EXPECT_EQ(values(bare("a", 2) + bare("a", 9)), apart);
  EXPECT_EQ(values(bare("a", 1) + bare("a", 3) + bare("a_mean", 2) + bare("a", 8) + bare("a", 10) +
                   bare("a_mean", 9)),
            apart);
  EXPECT_EQ(values(numbered(0, 1) + numbered(1, 3) + numbered(0, 8) + numbered(1, 10)), apart);
  const auto sized = [](int size, int time) {
    return fmt::format(R"(,{{"name": "a", "real_time": {0}, "N": {1}, "flops": {0}.5}})", time, size);
  };
  EXPECT_EQ(values(sized(8, 2) + sized(16, 9)), apart);
  EXPECT_EQ(values(sized(8, 2) + sized(8, 4)), (Values{{"a", 3}}));
}

TEST(Namesakes, GooglesTableTellsThemFromRepetitionsByItsSummaries) {
  const auto row = [](const char* name, int time) {
    return fmt::format("{0}   {1} ns   {1} ns   2\n", name, time);
  };
  const std::string header = "Benchmark   Time   CPU   Iterations\n";
  EXPECT_EQ(values_in(header + row("a", 1) + row("a", 9)), (Values{{"a", 1}, {"a #2", 9}}));
  EXPECT_EQ(values_in(header + row("a", 1) + row("a", 3) + row("a_mean", 2) + row("a_p90", 3) + row("a", 8) +
                      row("a", 10) + row("a_mean", 9)),
            (Values{{"a", 2}, {"a #2", 9}}));
  EXPECT_EQ(values_in(header + row("a", 1) + header + row("a", 3)), (Values{{"a", 2}}))
      << "two runs of one program";
}

TEST(Namesakes, Catch2sGeneratorsAreNumbered) {
  const std::string one = R"(<BenchmarkResults name="a"><mean value="{}"/></BenchmarkResults>)";
  EXPECT_EQ(values_in("<Catch><TestCase name=\"t\">" + replace_all(one, "{}", "1") +
                      replace_all(one, "{}", "9") + "</TestCase></Catch>"),
            (Values{{"a", 1}, {"a #2", 9}}));
}

TEST(Namesakes, TwoDevicesOfOneModelAreTwoRows) {
  EXPECT_EQ(values_in(nvbench_json({{0, "1", 1}, {1, "1", 2}})),
            (Values{{"k/P=1 (G)", 1e9}, {"k/P=1 (G #2)", 2e9}}));
}

TEST(Namesakes, AColumnTellsThemApartOrNumbersRepetitions) {
  EXPECT_EQ(values_in("kernel,gpu,size,time_ns,stddev\ncopy,a,1,5,0.1\ncopy,a,2,7,0.2\nfill,a,1,3,0.1\n"),
            (Values{{"copy/size=1", 5}, {"copy/size=2", 7}, {"fill", 3}}));
  EXPECT_EQ(values_in("name,time_ns,dtype,calls\ncopy,5,f16,81\ncopy,7,f32,93\n"),
            (Values{{"copy/dtype=f16", 5}, {"copy/dtype=f32", 7}}));
  EXPECT_EQ(values_in("name,run,time_ns\ncopy,1,5\ncopy,2,7\n"), (Values{{"copy", 6}}));
  EXPECT_EQ(values_in("name,time_ns\ncopy,5\nname,time_ns\ncopy,7\n"), (Values{{"copy", 6}}));
}

TEST(Namesakes, WithNothingToTellThemApartTheyAreRefusedByName) {
  EXPECT_THAT(why_refused("name,time_ns,stddev\ncopy,5,1\nfill,1,1\ncopy,700,2\n"),
              HasSubstr(R"(rows named "copy"; add a column)"));
  EXPECT_THAT(
      why_refused(R"([{"name": "a", "unit": "ns", "value": 1}, {"name": "a", "unit": "ns", "value": 9}])"),
      HasSubstr(R"(rows named "a")"));
}

TEST(Identity, SurvivesANewNeighbour) {
  using enum Verdict;
  EXPECT_EQ(
      verdicts_between("name,size,time_ns\ncopy,2,100\n", "name,size,time_ns\ncopy,1,100\ncopy,2,300\n"),
      (Verdicts{{"copy/size=1", added}, {"copy/size=2", regressed}}));
  // The newcomer takes the name that the other had.
  EXPECT_EQ(
      verdicts_between(nvbench_json({{0, "0.999999", 1}}), nvbench_json({{0, "0.999999", 3}, {0, "1", 1}})),
      (Verdicts{{"k/P=0.999999", regressed}, {"k/P=1", added}}));
  EXPECT_EQ(
      verdicts_between("pkg: q\nBenchmarkA-4\t9\t100 ns/op\n",
                       "pkg: p\nBenchmarkA-8\t9\t100 ns/op\npkg: q\nBenchmarkA-8\t9\t300 ns/op\t2 B/op\n"),
      (Verdicts{{"BenchmarkA (p)", added},
                {"BenchmarkA (q) - B/op", added},
                {"BenchmarkA (q) - ns/op", regressed}}));
}

TEST(Identity, IsNotGuessedFromNamesThatLookAlike) {
  EXPECT_EQ(verdicts_between("copy,100,ns\n", "copy (fast),300,ns\n"),
            (Verdicts{{"copy", Verdict::removed}, {"copy (fast)", Verdict::added}}));
}

TEST(Go, AFailureStandsForEveryMetric) {
  const std::string works = "BenchmarkA-8\t9\t100 ns/op\t16 B/op\t5 GFLOPS\n";
  const std::string fails = "--- FAIL: BenchmarkA\n";
  EXPECT_THAT(verdicts_between(works, fails),
              ::testing::AllOf(::testing::SizeIs(3),
                               ::testing::Each(::testing::Pair(::testing::_, Verdict::failed))));
  EXPECT_THAT(
      verdicts_between(fails, works),
      ::testing::AllOf(::testing::SizeIs(3), ::testing::Each(::testing::Pair(::testing::_, Verdict::added))));
  EXPECT_EQ(values_in(works + fails).at("BenchmarkA - B/op"), -1);
}

TEST(Go, ATrailingNumberIsACountOfCpusOnlyIfItCanBe) {
  const auto run = [](std::initializer_list<const char*> names) {
    std::string text;
    for (const char* name : names) text += fmt::format("Benchmark{}\t9\t1 ns/op\n", name);
    std::vector<std::string> found;
    for (const auto& [name, value] : values_in(text)) found.push_back(name.substr(9));
    return found;
  };
  EXPECT_THAT(run({"A/n-128", "A/n-256"}), ElementsAre("A/n-128", "A/n-256"));
  EXPECT_THAT(run({"A/n-128", "B"}), ElementsAre("A/n-128", "B"));
  EXPECT_THAT(run({"A/n-128-8", "A/n-256-8"}), ElementsAre("A/n-128", "A/n-256"));
  EXPECT_THAT(run({"A", "A-2", "B/n-2", "B/n-2-2"}),
              ElementsAre("A (1 CPU)", "A (2 CPUs)", "B/n-2 (1 CPU)", "B/n-2 (2 CPUs)"));
}

TEST(Prints, DoNotHideAResult) {
  EXPECT_EQ(values_in("BenchmarkA-4 \tloading 3 files\nBenchmark data is ready\n     100\t  50 ns/op\n"
                      "warming upBenchmarkB-4 \tstep 1     100\t  70 ns/op\n"),
            (Values{{"BenchmarkA", 50}, {"BenchmarkB", 70}}));
  EXPECT_EQ(
      values_in("test a ... loading\nbench:   5 ns/iter (+/- 1)\ntest b ... ok\ntest c ... oops\nFAILED\n"),
      (Values{{"a", 5}, {"c", -1}}));
}

TEST(Prints, LeaveNoBenchmarkUnaccountedFor) {
  const std::string first = "BenchmarkA-4 \t9\t1 ns/op\n";
  EXPECT_EQ(values_in(first + "BenchmarkB-4 \tpanic: no device\nexit status 2\n").at("BenchmarkB"), -1);
  EXPECT_THAT(why_refused(first + "BenchmarkB-4 \tloading\n"),
              HasSubstr("line 2: this benchmark has no result"));
  EXPECT_THAT(why_refused(first + "     100\t  50 ns/op\n"), HasSubstr("line 2: no benchmark's name"));
  EXPECT_THAT(
      why_refused("benchmark name     samples    iterations   mean\nfill    loading\n   100   1   2 ms\n"),
      HasSubstr("--reporter xml"));
}

TEST(Direction, ComesFromTheHeaderOrTheUnit) {
  for (const char* title :
       {"GB/s", "Bandwidth (GB/s)", "gflops", "bw_GB_s", "items_per_second", "throughput", "speedup"}) {
    EXPECT_EQ(direction_in(fmt::format("name,{}\ncopy,800\n", title)), Better::higher) << title;
    EXPECT_EQ(direction_in(fmt::format("op,n,{}\ncopy,1,800\n", title)), Better::higher) << title;
  }
  for (const char* title : {"ms", "latency_us", "time", "Elapsed [s]"})
    EXPECT_EQ(direction_in(fmt::format("name,{}\ncopy,800\n", title)), Better::lower) << title;
  EXPECT_EQ(direction_in("Unit hits/op better=higher\nBenchmarkA\t9\t5 hits/op\n"), Better::higher);
}

TEST(Direction, IsAskedForWhenNothingShowsIt) {
  for (const char* text : {"name,score\ncopy,8\n", "op,quality\ncopy,8\n", "copy,8\n", "copy,8,points\n",
                           "N,Triton,Torch\n1,2.5,3.5\n"}) {
    EXPECT_THAT(why_refused(text), HasSubstr("--tool customSmallerIsBetter or customBiggerIsBetter")) << text;
    EXPECT_EQ(direction_in(text, {Tool::custom_bigger}), Better::higher);
    EXPECT_EQ(direction_in(text, {.metrics = {"value:higher"}}), Better::higher);
  }
}

TEST(Triton, WholeResultsAreNoAxis) {
  EXPECT_EQ(
      values_in("M,N_CTX,causal,Triton,Torch,Diff\n1.0,2.0,True,800.0,400.0,-400.0\n", {Tool::custom_bigger}),
      (Values{{"Triton/M=1/N_CTX=2/causal=True", 800}, {"Torch/M=1/N_CTX=2/causal=True", 400}}));
  EXPECT_EQ(values_in("p,A (Time (ms)),B (Time (ms))\n0.5,2.0,\n"),
            (Values{{"A/p=0.5", 2e6}, {"B/p=0.5", -1}}));
}

TEST(Triton, ABadRowDoesNotMakeItAnotherKindOfTable) {
  EXPECT_THAT(why_refused("N,A (ms),B (ms)\nabout 1,2,3\n2,4,5\n"),
              HasSubstr("line 2: unlike the other rows, it has no number for N"));
  EXPECT_EQ(values_in("N,A (ns),Remarks\n1,2,checked\n"), (Values{{"A/N=1", 2}}));
  EXPECT_EQ(values_in("size,cost,unit\n1024,2,ns\n"), (Values{{"1024", 2}}));
}

TEST(Csv, ADurationBeforeTheTimeIsAParameter) {
  EXPECT_EQ(values_in("name,Duration,GPU time (ns)\nwait,1,5\nwait,2,7\n"),
            (Values{{"wait/Duration=1", 5}, {"wait/Duration=2", 7}}));
}

TEST(Unreadable, AKnownKindGetsItsCauseAndARemedy) {
  EXPECT_THAT(why_refused("* Max Shared Memory: 100 KiB/SM, 48 KiB/Block\n# Benchmark Results\n"),
              HasSubstr("nvbench's Markdown"));
  EXPECT_THAT(why_refused(R"({"benchmarks": [{"name": "k", "states": {"Device=0": {}}}]})"),
              HasSubstr("JSON of 2021"));
  EXPECT_THAT(
      why_refused("{\"benchmarks\": [\nloading weights\n{\"name\": \"a\", \"real_time\": 1}]}"),
      HasSubstr(
          R"(line 2: other output is mixed with the JSON; have the program write its JSON to a file of its own: "loading weights")"));
  EXPECT_THAT(why_refused("goos: linux\nPASS\n"), HasSubstr("pass -bench=."));
  EXPECT_THAT(why_refused("softmax:\n       N  Triton\n0  256.0   498.8\n"), HasSubstr("save_path"));
}

TEST(Json, HugeNumbersAndStrayBytesAreRead) {
  EXPECT_EQ(
      values_in(
          "[{\"name\": \"a\xB5\", \"unit\": \"ns\", \"range\": NaN, \"value\": 100000000000000000000}]"),
      (Values{{"a\uFFFD", 1e20}}));
}

TEST(Limit, CountsBenchmarksAndStopsBeforeTheRest) {
  std::string text;
  for (std::size_t i = 0; i < 2 * limits::benchmarks; ++i) text += fmt::format("k{},1,ns\n", i);
  EXPECT_THAT(why_refused(text + "never,reached,ns\n"),
              HasSubstr("more benchmarks than the limit of 200000"));
}

}  // namespace
}  // namespace benchgate::test
