#include "core/model/tool.hpp"

#include <map>

namespace benchgate {

std::string harness_title(std::optional<Tool> harness) {
  static const std::map<Tool, std::string> titles{{Tool::googlecpp, "Google Benchmark"},
                                                  {Tool::julia, "BenchmarkTools.jl"},
                                                  {Tool::criterion, "Criterion"},
                                                  {Tool::go, "go test"},
                                                  {Tool::catch2, "Catch2"},
                                                  {Tool::pytest, "pytest-benchmark"},
                                                  {Tool::trace, "benchgate's tracer"},
                                                  {Tool::timers, "a script's timers"},
                                                  {Tool::triton, "Triton's perf_report"}};
  if (!harness) return "a plain command";
  return titles.contains(*harness) ? titles.at(*harness) : std::string(name_of(*harness));
}

}  // namespace benchgate
