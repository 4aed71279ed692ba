#pragma once

#include <array>
#include <string>

#include "core/util/enum_names.hpp"

/// The one list of the programs whose results benchgate reads. Each has an identifier, its name for `--tool`,
/// which is github-action-benchmark's where that has one, and what people call it. Its reader's file defines
/// `IDENTIFIER_format()`.
#define BENCHGATE_TOOLS(TOOL)                                            \
  TOOL(googlecpp, "googlecpp", "Google Benchmark")                       \
  TOOL(nvbench, "nvbench", "nvbench")                                    \
  TOOL(julia, "julia", "BenchmarkTools.jl")                              \
  TOOL(hyperfine, "hyperfine", "hyperfine")                              \
  TOOL(bencher, "bencher", "bencher")                                    \
  TOOL(cargo, "cargo", "cargo")                                          \
  TOOL(criterion, "criterion", "Criterion")                              \
  TOOL(catch2, "catch2", "Catch2")                                       \
  TOOL(go, "go", "go test")                                              \
  TOOL(pytest, "pytest", "pytest-benchmark")                             \
  TOOL(jmh, "jmh", "jmh")                                                \
  TOOL(benchmarkdotnet, "benchmarkdotnet", "benchmarkdotnet")            \
  TOOL(benchmarkjs, "benchmarkjs", "benchmarkjs")                        \
  TOOL(benchmarkluau, "benchmarkluau", "benchmarkluau")                  \
  TOOL(custom_smaller, "customSmallerIsBetter", "customSmallerIsBetter") \
  TOOL(custom_bigger, "customBiggerIsBetter", "customBiggerIsBetter")    \
  TOOL(csv, "csv", "csv")                                                \
  TOOL(benchgate, "benchgate", "benchgate")                              \
  TOOL(primbench, "primbench", "primbench")                              \
  TOOL(triton, "triton", "Triton's perf_report")                         \
  TOOL(llama_bench, "llama-bench", "llama-bench")                        \
  TOOL(asv, "asv", "asv")                                                \
  TOOL(pattern, "pattern", "pattern")                                    \
  TOOL(trace, "trace", "benchgate's tracer")                             \
  TOOL(timers, "timers", "a script's timers")

namespace benchgate {

#define BENCHGATE_TOOL_ID(id, name, title) id,
enum class Tool { BENCHGATE_TOOLS(BENCHGATE_TOOL_ID) };
#undef BENCHGATE_TOOL_ID

constexpr auto names_of(Tool /*tag*/) {
#define BENCHGATE_TOOL_NAME(id, name, title) name,
  return std::to_array<std::string_view>({BENCHGATE_TOOLS(BENCHGATE_TOOL_NAME)});
#undef BENCHGATE_TOOL_NAME
}

/// What people call it: "Google Benchmark", or "a plain command" for none.
std::string harness_title(std::optional<Tool> harness);

}  // namespace benchgate
