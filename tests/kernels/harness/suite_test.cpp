#include <set>

#include "tests/kernels/harness/program.hpp"
#include "tests/kernels/support.hpp"

namespace benchgate {
namespace {

std::set<std::string> listed(const std::string& flags) {
  const std::vector<std::string> names =
      run_program("kernel-suite --benchmark_list_tests=true " + flags).lines();
  return {names.begin(), names.end()};
}

void expect_every_row_timed(const std::string& flags) {
  const Outcome outcome = run_program("kernel-suite " + flags);
  ASSERT_EQ(outcome.status, 0) << outcome.output;
  std::set<std::string> names;
  for (const auto& row : outcome.results.at("benchmarks")) {
    names.insert(row.at("name").get<std::string>());
    EXPECT_GT(row.at("real_time").get<double>(), 0) << row;
  }
  EXPECT_EQ(names, listed(flags));
}

}  // namespace

TEST(SuiteNames, CoverThoseOfAmdgpuInBothStorages) {
  const std::set<std::string> kernels = listed("");
  const std::set<std::string> latency = listed("--suite=latency");
  std::ifstream file(AMDGPU_NAMES);
  int names = 0;
  for (std::string name; std::getline(file, name); ++names) {
    EXPECT_EQ((name.rfind("latency/", 0) == 0 ? latency : kernels).count(name), 1) << name;
    EXPECT_EQ(kernels.count("shared " + name), name.rfind("array/", 0) == 0 ? 1 : 0) << name;
  }
  EXPECT_EQ(names, 77);
}

TEST(SuiteNames, TheWholeSweepCanBeNamedInOneFilter) {
  const std::set<std::string> sweep = listed("--suite=unique_by_key");
  EXPECT_EQ(sweep.size(), 480);
  std::string filter;
  for (const std::string& name : sweep) {
    filter += filter.empty() ? "^(" : "|";
    filter += std::string(name).insert(name.find('^'), "\\");
  }
  EXPECT_EQ(listed("--suite=unique_by_key '--benchmark_filter=" + filter + ")$'"), sweep);
}

using SuiteRun = kernels::DeviceTest;

TEST_F(SuiteRun, Kernels) {
  expect_every_row_timed("");
}

TEST_F(SuiteRun, Latency) {
  expect_every_row_timed("--suite=latency");
}

TEST_F(SuiteRun, TheSmallestSizeOfTheSweep) {
  expect_every_row_timed(R"(--suite=unique_by_key '--benchmark_filter=2\^16/max_run=16')");
}

}  // namespace benchgate
