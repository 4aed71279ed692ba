#include "adapters/formats/unreadable.hpp"

#include <array>

#include <fmt/core.h>
#include <re2/re2.h>

#include "core/util/error.hpp"

namespace benchgate {
namespace {

struct UnreadableKind {
  RE2 sign;
  std::string_view what;
  std::string_view remedy;
};

}  // namespace

void refuse_if_unreadable(std::string_view text) {
  static const std::array<UnreadableKind, 15> kinds{{
      {R"(^\x1f\x{FFFD}\x08|^PK\x03\x04)", "a compressed file or a workbook", "unpack it, or save it as CSV"},
      {R"(^SQLite format 3)", "a database", "give it to --history, and compare result files"},
      {R"(^window\.BENCHMARK_DATA)", "a history", "give it to --history or to benchgate import"},
      {R"((?m)^# Benchmark Results$|\| +Samples +\| +CPU Time +\|)",
       "nvbench's Markdown, whose figures are rounded", "run with --json FILE"},
      {R"((?m)^\| model +\|.*\| +t/s \|)", "llama-bench's table", "run with -o json"},
      {R"(avg_ns"?, ?"?stddev_ns)", "llama-bench's CSV or SQL", "run with -o json"},
      {R"((?m)^Name \(time in \S+\) +Min )", "pytest-benchmark's table",
       "run with --benchmark-json FILE, or in a suite, call pytest once and last"},
      {R"((?m)^ +Time \((?:mean ± σ|abs ≡)\):|^\| Command \| Mean )", "hyperfine's summary",
       "run with --export-json FILE"},
      {R"((?m)^Benchmark .* Mode +Cnt +Score )", "JMH's table", "run with -rf json"},
      {R"((?m)^\| +Method +\|.* Mean +\|)", "BenchmarkDotNet's table", "run with --exporters json"},
      {R"(BenchmarkTools\.(?:Trial|BenchmarkGroup|TrialEstimate):|(?m)^# Benchmark Report for )",
       "what BenchmarkTools.jl prints", "write the results with BenchmarkTools.save"},
      {R"((?m)^\S+:\n +\S+(?: +\S+)+\n0 +[\d.]+ +[\d.]+)", "the table that Triton prints",
       "pass save_path to run(), and give benchgate the CSV"},
      {R"((?m)^goos: \S+\n(?s:.*)│.*(?:sec/op|vs base))", "benchstat's table",
       "give benchgate the output of go test itself"},
      {R"((?m)^goos: \S+$|^(?:ok|FAIL) *\t\S+(?:\t| \[))", "the output of go test, and no benchmark ran",
       "pass -bench=., and see whether the package builds"},
      {R"re("(?:real_time|avg_ts|axis_values)": )re", "JSON with other output before it on its first line",
       "have the program write its JSON to a file of its own"},
  }};
  for (const auto& [sign, what, remedy] : kinds) {
    if (RE2::PartialMatch(text, sign)) throw InputError(fmt::format("it is {}; {}", what, remedy));
  }
}

}  // namespace benchgate
