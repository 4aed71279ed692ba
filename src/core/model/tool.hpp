#pragma once

#include <array>
#include <string>

#include "core/util/enum_names.hpp"

namespace benchgate {

/// The programs whose results benchgate reads, under github-action-benchmark's names.
enum class Tool {
  googlecpp,
  nvbench,
  julia,
  hyperfine,
  bencher,
  cargo,
  criterion,
  catch2,
  go,
  pytest,
  jmh,
  benchmarkdotnet,
  benchmarkjs,
  benchmarkluau,
  custom_smaller,
  custom_bigger,
  csv,
  benchgate,
  primbench,
  triton,
  llama_bench,
  asv,
  pattern,
  trace,
  timers
};
constexpr auto names_of(Tool /*tag*/) {
  return std::to_array<std::string_view>({"googlecpp",
                                          "nvbench",
                                          "julia",
                                          "hyperfine",
                                          "bencher",
                                          "cargo",
                                          "criterion",
                                          "catch2",
                                          "go",
                                          "pytest",
                                          "jmh",
                                          "benchmarkdotnet",
                                          "benchmarkjs",
                                          "benchmarkluau",
                                          "customSmallerIsBetter",
                                          "customBiggerIsBetter",
                                          "csv",
                                          "benchgate",
                                          "primbench",
                                          "triton",
                                          "llama-bench",
                                          "asv",
                                          "pattern",
                                          "trace",
                                          "timers"});
}

/// What people call it: "Google Benchmark", or "a plain command" for none.
std::string harness_title(std::optional<Tool> harness);

}  // namespace benchgate
