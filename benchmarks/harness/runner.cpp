// Google Benchmark shuffles the repetitions and writes the reports. It would also append
// "/iterations:1/manual_time" to every name, so filtering and listing happen here, and reporters are wrapped.

#include <algorithm>
#include <cctype>
#include <cstdint>
#include <cstdlib>
#include <iostream>
#include <memory>
#include <string_view>
#include <vector>

#include <benchmark/benchmark.h>

#include "benchgate/harness.hpp"
#include "benchmarks/harness/filter.hpp"

namespace benchgate {
namespace {

using Row = std::pair<std::string, Benchmark>;

std::vector<Row>& rows() {
  static std::vector<Row> instance;
  return instance;
}

class PlainNameReporter : public benchmark::BenchmarkReporter {
 public:
  explicit PlainNameReporter(BenchmarkReporter& reporter) : reporter_(reporter) {}

  bool ReportContext(const Context& context) override {
    reporter_.SetOutputStream(&GetOutputStream());
    reporter_.SetErrorStream(&GetErrorStream());
    return reporter_.ReportContext(context);
  }

  void ReportRuns(const std::vector<Run>& runs) override {
    std::vector<Run> plain = runs;
    for (Run& run : plain) {
      run.run_name.iterations.clear();
      run.run_name.time_type.clear();
      run.cpu_accumulated_time = run.real_accumulated_time;  // It would be the set-up's, which says nothing.
    }
    reporter_.ReportRuns(plain);
  }

  void Finalize() override { reporter_.Finalize(); }

 private:
  BenchmarkReporter& reporter_;
};

/// A flag that Google Benchmark reads but does not reveal. As there, the environment gives the default.
std::string flag_value(const std::vector<char*>& arguments, const std::string& name) {
  std::string variable = name;
  for (char& letter : variable) letter = static_cast<char>(std::toupper(letter));
  const char* inherited = std::getenv(variable.c_str());
  std::string value = inherited != nullptr ? inherited : "";
  const std::string flag = "--" + name;
  for (const std::string_view argument : arguments) {
    if (argument == flag) value = "true";
    if (argument.rfind(flag + "=", 0) == 0) value = argument.substr(flag.size() + 1);
  }
  return value;
}

bool is_true(std::string value) {
  for (char& letter : value) letter = static_cast<char>(std::tolower(letter));
  const auto no = {"", "0", "f", "n", "false", "no", "off"};
  return std::find(no.begin(), no.end(), value) == no.end();
}

/// Null when there is no file to write.
std::unique_ptr<benchmark::BenchmarkReporter> make_file_reporter(const std::vector<char*>& arguments) {
  if (flag_value(arguments, "benchmark_out").empty()) return nullptr;
  const std::string format = flag_value(arguments, "benchmark_out_format");
  if (format.empty() || format == "json") return std::make_unique<benchmark::JSONReporter>();
  if (format != "console") throw std::invalid_argument("--benchmark_out_format must be json or console");
  return std::make_unique<benchmark::ConsoleReporter>(benchmark::ConsoleReporter::OO_None);
}

void add_device_to_context() {
  try {
    const DeviceInfo device = device_info();
    benchmark::AddCustomContext("device", device.name);
    benchmark::AddCustomContext("device_driver", device.driver);
    benchmark::AddCustomContext("device_toolkit", device.toolkit);
  } catch (const DeviceError& error) {
    std::cerr << error.what() << '\n';  // Each row will fail with the same reason.
  }
}

/// Returns whether it succeeded.
bool run_repetition(const Benchmark& benchmark, benchmark::State& state) {
  // Failing inside the loop counts an iteration. Version 1.7 aborts if repetitions differ in that.
  while (state.KeepRunning()) {
    try {
      Timer timer;
      benchmark(timer);
      if (!timer.seconds()) throw std::logic_error("the benchmark called neither on_device nor on_host");
      state.SetIterationTime(*timer.seconds());
      if (timer.bytes() > 0) state.SetBytesProcessed(static_cast<std::int64_t>(timer.bytes()));
    } catch (const std::exception& error) {
      state.SkipWithError(error.what());
      return false;
    }
  }
  return true;
}

std::vector<Row> selected_rows() {
  const detail::Filter filter(benchmark::GetBenchmarkFilter());
  std::vector<Row> selected;
  std::copy_if(rows().begin(), rows().end(), std::back_inserter(selected),
               [&](const Row& row) { return filter.selects(row.first); });
  if (selected.empty()) {
    // In Google Benchmark's words, which tools look for.
    throw std::invalid_argument("Failed to match any benchmarks against regex: " +
                                benchmark::GetBenchmarkFilter());
  }
  return selected;
}

bool run_rows(const std::vector<Row>& selected, benchmark::BenchmarkReporter* file_reporter) {
  bool all_succeeded = true;
  for (const Row& row : selected) {
    const auto run = [&](benchmark::State& state) { all_succeeded &= run_repetition(row.second, state); };
    // NOLINTNEXTLINE(readability-redundant-string-cstr): version 1.7 takes no std::string.
    benchmark::RegisterBenchmark(row.first.c_str(), run)->Iterations(1)->UseManualTime();
  }
  add_device_to_context();
  PlainNameReporter display(*benchmark::CreateDefaultDisplayReporter());
  std::optional<PlainNameReporter> file;
  if (file_reporter != nullptr) file.emplace(*file_reporter);
  benchmark::RunSpecifiedBenchmarks(&display, file ? &*file : nullptr, ".");
  benchmark::Shutdown();
  return all_succeeded;
}

}  // namespace

void add_benchmark(std::string name, Benchmark benchmark) {
  if (std::any_of(rows().begin(), rows().end(), [&](const Row& row) { return row.first == name; })) {
    throw std::invalid_argument("two benchmarks are named " + name);
  }
  rows().emplace_back(std::move(name), std::move(benchmark));
}

int run_benchmarks(int argc, char** argv) {
  // The syntax of --benchmark_min_time differs between versions, so Google Benchmark never sees it.
  std::vector<char*> arguments;
  std::copy_if(argv, argv + argc, std::back_inserter(arguments),
               [](std::string_view argument) { return argument.rfind("--benchmark_min_time=", 0) != 0; });
  try {
    const bool list_only = is_true(flag_value(arguments, "benchmark_list_tests"));
    const auto file_reporter = make_file_reporter(arguments);
    int count = static_cast<int>(arguments.size());
    arguments.push_back(nullptr);
    benchmark::Initialize(&count, arguments.data());
    if (benchmark::ReportUnrecognizedArguments(count, arguments.data())) return 2;

    const std::vector<Row> selected = selected_rows();
    if (!list_only) return run_rows(selected, file_reporter.get()) ? 0 : 1;
    for (const Row& row : selected) std::cout << row.first << '\n';
    return 0;
  } catch (const std::invalid_argument& error) {
    std::cerr << argv[0] << ": " << error.what() << '\n';
    return 2;
  }
}

}  // namespace benchgate
