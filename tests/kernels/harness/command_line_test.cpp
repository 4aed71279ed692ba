#include "tests/kernels/harness/program.hpp"
#include "tests/kernels/support.hpp"

namespace benchgate {

using CommandLine = kernels::DeviceTest;
using Names = std::vector<std::string>;

TEST(Listing, FiltersOnPlainNames) {
  const auto listed = [](const std::string& filter) {
    return run_program("harness-fixture --benchmark_list_tests=true '--benchmark_filter=" + filter + "'")
        .lines();
  };
  EXPECT_EQ(listed("^good$"), (Names{"good"}));
  EXPECT_EQ(listed(R"(^(good\ too\/a\!\/b\=2\^4|bad/once)$)"), (Names{"good too/a!/b=2^4", "bad/once"}));
  EXPECT_EQ(listed("-^bad"), (Names{"good", "good too/a!/b=2^4"}));
  EXPECT_EQ(listed("all").size(), 5);
}

TEST(Usage, MistakesExitWithTwoAndAReason) {
  const auto expect_refused = [](const std::string& command, const std::string& reason) {
    const Outcome outcome = run_program(command);
    EXPECT_EQ(outcome.status, 2) << command;
    EXPECT_NE(outcome.output.find(reason), std::string::npos) << outcome.output;
  };
  expect_refused("harness-fixture '--benchmark_filter=('", "not a regular expression");
  expect_refused("harness-fixture --benchmark_filter=nothing", "Failed to match any benchmarks");
  expect_refused("harness-fixture --frobnicate", "--frobnicate");
  expect_refused("harness-fixture --benchmark_out_format=csv", "json or console");
  expect_refused("kernel-suite --suite=nothing", "takes one of: kernels");
}

TEST_F(CommandLine, ReportsEachRepetitionUnderItsPlainName) {
  const Outcome outcome = run_program(
      "harness-fixture '--benchmark_filter=^good$' --benchmark_out_format=json --benchmark_repetitions=6 "
      "--benchmark_enable_random_interleaving=true --benchmark_min_time=0.05");
  ASSERT_EQ(outcome.status, 0) << outcome.output;
  EXPECT_EQ(outcome.output.find("manual_time"), std::string::npos);
  int repetitions = 0;
  for (const auto& row : outcome.results.at("benchmarks")) {
    EXPECT_EQ(row.at("run_name"), "good");
    if (row.at("run_type") != "iteration") continue;
    ++repetitions;
    EXPECT_EQ(row.at("name"), "good");
    EXPECT_EQ(row.at("time_unit"), "ns");
    const double nanoseconds = row.at("real_time");
    EXPECT_GE(nanoseconds, 2e6);
    EXPECT_NEAR(row.at("bytes_per_second").get<double>() * nanoseconds / 1e9, 1000, 1e-3);
  }
  EXPECT_EQ(repetitions, 6);
}

TEST_F(CommandLine, NamesTheDevice) {
  const auto context = run_program("harness-fixture '--benchmark_filter=^good$'").results.at("context");
  const DeviceInfo device = device_info();
  EXPECT_FALSE(device.name.empty());
  EXPECT_EQ(context.at("device"), device.name);
  EXPECT_EQ(context.at("device_driver"), device.driver);
  EXPECT_EQ(context.at("device_toolkit"), device.toolkit);
}

TEST_F(CommandLine, AFailedRowSaysWhyAndSparesTheRest) {
  const Outcome outcome = run_program("harness-fixture --benchmark_repetitions=3");
  EXPECT_EQ(outcome.status, 1) << outcome.output;
  std::map<std::string, std::string> errors;
  for (const auto& row : outcome.results.at("benchmarks")) {
    if (row.value("error_occurred", false)) errors[row.at("name")] = row.at("error_message");
  }
  const std::map<std::string, std::string> expected{
      {"bad/memory", "too little device memory for 1125899906842624 elements of 1 bytes"},
      {"bad/once", "second thoughts"},
      {"bad/untimed", "the benchmark called neither on_device nor on_host"}};
  EXPECT_EQ(errors, expected);
}

#if !defined(BENCHGATE_BACKEND_HOST)
TEST(WithoutGpu, EveryRowSaysSo) {
  const Outcome outcome = run_program("kernel-suite", "CUDA_VISIBLE_DEVICES=-1 HIP_VISIBLE_DEVICES=-1");
  EXPECT_EQ(outcome.status, 1);
  ASSERT_FALSE(outcome.results.at("benchmarks").empty());
  for (const auto& row : outcome.results.at("benchmarks")) {
    EXPECT_EQ(row.value("error_message", "").rfind("no usable GPU: ", 0), 0) << row;
  }
}
#endif

}  // namespace benchgate
