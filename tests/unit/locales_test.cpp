// Results whose program wrote its numbers as its locale does.

#include "adapters/formats/results.hpp"
#include "samples.hpp"

namespace benchgate::test {
namespace {

using testing::HasSubstr;

Result first_local_result(const std::string& text) {
  return read_results(text, "file", {}).benchmarks.at(0);
}

std::string local_refusal(const std::string& text) {
  return complaint([&] { first_local_result(text); });
}

std::string local_list(const std::string& first, const std::string& second) {
  return R"([{"name": "a: 1,5", "unit": "ns", "value": )" + first + "},\n" + R"( {"name": "b", "value":)" +
         second + R"(,"unit": "ns"}])";
}

TEST(LocalJson, TheWholeDocumentShowsWhatAMarkMeans) {
  const auto value = [](const char* first, const char* second) {
    return first_local_result(local_list(first, second)).value;
  };
  EXPECT_EQ(value("1,250", "0,5"), 1.25);
  EXPECT_EQ(value("1,250", "0.5"), 1250);
  EXPECT_EQ(value("1.250", "0,5"), 1250);
  EXPECT_EQ(value("1.250", "0.5"), 1.25);
  EXPECT_EQ(value("1 250,5", "2"), 1250.5);
  EXPECT_EQ(value("1'250.5", "2"), 1250.5);
  EXPECT_EQ(value("12,34,567", "2"), 1234567);
  EXPECT_EQ(first_local_result(local_list("1,5", "2")).id.name, "a: 1,5");
}

TEST(LocalJson, EachDocumentHasItsOwnLocale) {
  const auto results = read_results("loading 1,5 GB\n" + local_list("1.250", "0,5") + "\n" +
                                        R"([{"name": "c", "unit": "ns", "value": 1.250}])",
                                    "file", {})
                           .benchmarks;
  EXPECT_EQ(results.at(0).value, 1250);
  EXPECT_EQ(results.at(2).value, 1.25);
}

TEST(LocalJson, WhatIsAmbiguousOrDamagedIsRefusedWithItsLine) {
  EXPECT_THAT(local_refusal(local_list("7", "1,250")),
              HasSubstr("line 2: the mark in 1,250 may be for decimals or"));
  EXPECT_THAT(local_refusal(local_list("7", "1,2,5")), HasSubstr("line 2: 1,2,5 is not a number"));
  EXPECT_THAT(local_refusal(R"({"results": [{"command": "a", "median": 1,5, "times": [1,5,2,5]}]})"),
              HasSubstr("this list's commas are ambiguous"));
  EXPECT_THAT(local_refusal("log\n" + local_list("1,5", "2").substr(0, 70)),
              HasSubstr("line 3: the JSON is cut short"));
}

TEST(LocalTables, GooglesConsoleLosesNoRowAndNoDecimals) {
  const std::string header = "Benchmark   Time   CPU   Iterations\n";
  const Result result =
      first_local_result(header +
                         "a   1,000 us   1,00 us   9 items=2,125k\nb   125 ns   125 ns   9\n"
                         "c   12,5 ns   12,5 ns   9\n");
  EXPECT_EQ(result.value, 1000);
  EXPECT_EQ(result.counters.at("items"), 2125);
  EXPECT_THAT(local_refusal(header + "a   125 ns   125 ns   9 items=1,023\n"),
              HasSubstr("line 2: the mark in 1,023"));
}

TEST(LocalTables, MarksThatNoQuotesHoldTogetherAreRefused) {
  const std::string google = "name,iterations,real_time,cpu_time,time_unit\n";
  EXPECT_THAT(local_refusal(google + "\"a\",9,1,25,1,25,ns\n"), HasSubstr("line 2: a locale's marks"));
  EXPECT_THAT(local_refusal(google + "\"a\",5.600,125.300,125.300,ns\n"),
              HasSubstr("line 2: a locale's marks"));
  EXPECT_THAT(
      local_refusal("index,name,bytes_per_second,items_per_second,noise_percent\n0,a,8,1e+11,2,5e+10,1\n"),
      HasSubstr("more cells than the header"));
}

TEST(LocalTables, Catch2sXmlShowsItsLocaleInItsConfidence) {
  const auto xml = [](const std::string& mean) {
    return R"(<Catch><BenchmarkResults name="a"><mean )" + mean + "/></BenchmarkResults></Catch>";
  };
  EXPECT_EQ(first_local_result(xml(R"(value="1.250" ci="0,95")")).value, 1250);
  EXPECT_EQ(first_local_result(xml(R"(value="1,250" ci="0,95")")).value, 1.25);
  EXPECT_EQ(first_local_result(xml(R"(value="1,250.5" ci="0.95")")).value, 1250.5);
  EXPECT_THAT(local_refusal(xml(R"(value="1,250")")), HasSubstr("a: the mark in 1,250"));
}

TEST(LocalTables, Catch2sConsoleIsReadUnlessSpacesGroupItsCounts) {
  const auto table = [](const std::string& count) {
    return "benchmark name      samples    iterations    estimated\n"
           "sort                    100        " +
           count +
           "    1,2345 ms\n"
           "                   1,250 ns       1,24 ns     1,26 ns\n";
  };
  EXPECT_EQ(first_local_result(table("12.345")).value, 1.25);
  EXPECT_THAT(local_refusal(table("12 345")), HasSubstr("line 2: a locale has put spaces"));
}

}  // namespace
}  // namespace benchgate::test
