#include "adapters/formats/data_js.hpp"
#include "adapters/formats/results.hpp"
#include "samples.hpp"

namespace benchgate::test {
namespace {

std::vector<Result> read_text(const std::string& text, std::optional<Tool> tool = {}) {
  return read_results(text, "file.json", {tool}).benchmarks;
}

std::vector<Result> read_rows(const std::string& rows) {
  return read_text(R"({"context": {}, "benchmarks": [)" + rows + "]}");
}

std::string refusal(const std::string& text) {
  return complaint([&] { read_text(text); });
}

TEST(GoogleBenchmark, RepetitionsAreSamplesAndSummariesAreNotBenchmarks) {
  const auto results = read_rows(R"(
    {"name": "a", "run_name": "a", "run_type": "iteration", "real_time": 1, "time_unit": "us", "bytes_per_second": 8},
    {"name": "a", "run_name": "a", "run_type": "iteration", "real_time": 9, "time_unit": "us", "bytes_per_second": 2},
    {"name": "a", "run_name": "a", "run_type": "iteration", "real_time": 2, "time_unit": "us", "bytes_per_second": 4},
    {"name": "a_cv", "run_name": "a", "run_type": "aggregate", "aggregate_name": "cv", "real_time": NaN},
    {"name": "f_BigO", "run_name": "f", "run_type": "aggregate", "aggregate_name": "BigO", "big_o": "N"})");
  ASSERT_EQ(results.size(), 1U);
  EXPECT_EQ(results[0].value, 2000);
  EXPECT_THAT(results[0].samples, ElementsAre(1000, 9000, 2000));
  EXPECT_EQ(results[0].counters.at("bytes_per_second"), 4);
}

TEST(GoogleBenchmark, CsvColumnsMayMove) {
  const Result result =
      read_text("flops,time_unit,name,real_time,cpu_time,iterations\n7,us,a,2,3,100\n").at(0);
  EXPECT_EQ(result.counters, (std::map<std::string, double>{{"cpu_time", 3000}, {"flops", 7}}));
}

TEST(ConsoleOutput, NoBreakSpacesHideNoRow) {
  EXPECT_EQ(
      read_text("test\u00A0a ... bench: 5 ns/iter (+/- 1)\ntest b ... bench: 6 ns/iter (+/- 1)\n").size(),
      2U);
}

TEST(GoogleBenchmark, OldFilesMarkSummariesOnlyByName) {
  const auto results = read_rows(R"(
    {"name": "a_mean", "real_time": 5}, {"name": "a_median", "real_time": 4}, {"name": "a_stddev", "real_time": 1},
    {"name": "running_mean", "real_time": 7})");
  ASSERT_EQ(results.size(), 2U);
  EXPECT_EQ(results[0].value, 4);
  EXPECT_EQ(results[0].deviation, 1);
  EXPECT_EQ(results[1].id.name, "running_mean");
}

TEST(GoogleBenchmark, ErrorsAndSkipsAreNeverTimes) {
  const auto results = read_rows(R"(
    {"name": "a", "real_time": 3}, {"name": "a", "error_occurred": true, "error_message": "oom", "real_time": 0},
    {"name": "b", "skipped": true, "skip_message": "no fp8", "real_time": 0}, {"name": "c", "real_time": Infinity})");
  EXPECT_EQ(results.at(0).status, Status::failed);
  EXPECT_EQ(results.at(0).message, "oom");
  EXPECT_EQ(results.at(1).status, Status::skipped);
  EXPECT_EQ(results.at(2).status, Status::failed);
}

TEST(ValueList, TheUnitShowsTheDirectionOrTheToolMust) {
  const auto results = read_text(R"([{"name": "a", "unit": "ms", "value": "1.5", "range": "± 10%"},
                                     {"name": "b", "unit": "MB/s", "value": 3}])");
  EXPECT_EQ(results.at(0).value, 1.5e6);
  EXPECT_NEAR(*results.at(0).deviation, 1.5e5, 1e-6);
  EXPECT_EQ(results.at(1).metric.better, Better::higher);
  const std::string score = R"([{"name": "a", "unit": "points", "value": 1}])";
  EXPECT_THAT(refusal(score), HasSubstr("--tool customSmallerIsBetter"));
  EXPECT_EQ(read_text(score, Tool::custom_bigger).at(0).metric.better, Better::higher);
}

TEST(Results, FilesAsPeopleSaveThemReadTheSame) {
  const std::string clean = R"([{"name": "a", "unit": "ns", "value": 3}])";
  std::string utf16 = "\xFF\xFE";
  for (const char c : clean) utf16 += {c, '\0'};
  for (const std::string& saved :
       {"\xEF\xBB\xBF" + clean, utf16, "[INFO] {start}\r\n\x1b[32m" + clean + "\x1b[0m\r\ndone\r\n"}) {
    EXPECT_EQ(read_text(saved).at(0).value, 3);
  }
}

TEST(Results, BadFilesNameTheFileThePlaceAndTheCause) {
  EXPECT_EQ(refusal(" \n"), "file.json: it is empty");
  EXPECT_THAT(refusal("log\n{\"benchmarks\": [\n{\"name\""),
              HasSubstr("file.json: line 3: the JSON is cut short"));
  EXPECT_THAT(refusal(R"({"benchmarks": []})"), HasSubstr("no benchmarks"));
  EXPECT_THAT(refusal(R"({"benchmarks": [{"name": "a", "mean": 3}]})"), HasSubstr("real_time"));

  EXPECT_THAT(refusal(R"([{"name": "a", "unit": "ns", "value": "1,5"}])"), HasSubstr("entry 1 (a)"));
}

TEST(Results, BenchgatesOwnJsonReadsBack) {
  const std::string json = results_to_json(
      {read_rows(R"({"name": "a", "real_time": 3, "n": 1}, {"name": "b", "skipped": true})")});
  EXPECT_EQ(results_to_json({read_text(json)}), json);
}

TEST(DataJs, CopesWithRepeatedCommitsStringsAndChangedUnits) {
  const auto sets = read_data_js(R"(window.BENCHMARK_DATA = {"entries": {"Suite": [
    {"commit": {"id": "c1"}, "tool": "go", "benches": [{"name": "a", "value": 9, "unit": "ns/op\t 5 B/op"}]},
    {"commit": {"id": "c2"}, "tool": "go", "benches": [{"name": "a", "value": "2", "unit": "us"}, {"name": "b", "value": 1, "unit": "ns"}]},
    {"commit": {"id": "c1"}, "tool": "go", "benches": [{"name": "a", "value": 7, "unit": "ns/op"}]}]}};)",
                                 "data.js");
  const History history = history_of(sets.sets.at(0));
  EXPECT_THAT(history.commits, ElementsAre("c1", "c2"));
  EXPECT_THAT(history.series.at(0).values, ElementsAre(7, 2000));
  EXPECT_THAT(history.series.at(1).values, ElementsAre(::testing::IsNan(), 1));
  EXPECT_THAT(complaint([] { read_data_js(R"(x = {"entries": {"S": [{}]}})", "data.js"); }),
              HasSubstr("data.js: entry 1 of \"S\""));
}

TEST(DataJs, ANameMayEndInADash) {
  const ActionData data = read_data_js(R"({"entries": {"Benchmark": [
    {"commit": {"id": "a"}, "benches": [{"name": "copy - ", "value": 1, "unit": "ns"}]}]}})",
                                       "data.js");
  EXPECT_EQ(data.sets.at(0).entries.at(0).results.benchmarks.at(0).id, (BenchmarkId{"", "copy - "}));
}

}  // namespace
}  // namespace benchgate::test
