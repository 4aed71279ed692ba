#include "adapters/discover/cpp_sources.hpp"

#include <algorithm>
#include <set>

#include <fmt/format.h>
#include <re2/re2.h>

namespace benchgate {
namespace {

/// Google Benchmark's macro of the same name has no body, and takes no string.
const RE2& catch2_benchmark() {
  static const RE2 pattern(R"((?m)^\s*(?:CATCH_)?BENCHMARK(?:_ADVANCED\s*\(|\s*\([^;{}]*\)\s*\{))");
  return pattern;
}

const RE2& catch2_test_case() {
  static const RE2 pattern(R"((?m)^\s*\w*(?:TEST_CASE|SCENARIO)\w*\s*\(([^{]*)\{)");
  return pattern;
}

struct CppHarness {
  Tool tool;
  /// A program's source has all of these.
  std::vector<const RE2*> signs;
};

/// Those that come first may use a later one's headers too.
const std::vector<CppHarness>& cpp_harnesses() {
  static const RE2 primbench(R"(\bprimbench::executor\b)");
  static const RE2 nvbench(R"((?m)^\s*NVBENCH_BENCH(?:_TYPES)?\s*\()");
  static const RE2 google(R"(\bbenchmark::State\b)");
  static const std::vector<CppHarness> harnesses{{Tool::primbench, {&primbench}},
                                                 {Tool::nvbench, {&nvbench}},
                                                 {Tool::googlecpp, {&google}},
                                                 {Tool::catch2, {&catch2_benchmark(), &catch2_test_case()}}};
  return harnesses;
}

}  // namespace

std::optional<Tool> harness_in_source(const std::string& code) {
  for (const auto& [tool, signs] : cpp_harnesses()) {
    if (std::ranges::all_of(signs, [&](const RE2* sign) { return RE2::PartialMatch(code, *sign); }))
      return tool;
  }
  return std::nullopt;
}

std::string cpp_harness_titles() {
  std::string titles;
  for (const CppHarness& harness : cpp_harnesses()) {
    if (!titles.empty()) titles += &harness == &cpp_harnesses().back() ? " or " : ", ";
    titles += harness_title(harness.tool);
  }
  return titles;
}

std::string catch2_test_spec(const std::string& code) {
  static const RE2 benchmark_tag(R"((?i)\[\.?(!?\w*(?:bench|perf)\w*)\])");
  static const RE2 hidden_tag(R"(\[(?:\.|!benchmark|!hide))");
  std::set<std::string> tags;
  bool has_untagged = false;
  bool has_hidden = false;
  re2::StringPiece rest(code);
  for (std::string heading; RE2::FindAndConsume(&rest, catch2_test_case(), &heading);) {
    re2::StringPiece body = rest;
    if (re2::StringPiece after = rest; RE2::FindAndConsume(&after, catch2_test_case()))
      body.remove_suffix(after.size());
    if (!RE2::PartialMatch(body, catch2_benchmark())) continue;
    has_hidden = has_hidden || RE2::PartialMatch(heading, hidden_tag);
    std::string tag;
    if (RE2::PartialMatch(heading, benchmark_tag, &tag)) {
      tags.insert('[' + tag + ']');
    } else {
      has_untagged = true;
    }
  }
  if (has_untagged) return has_hidden ? "*" : "";
  return fmt::format("{}", fmt::join(tags, ","));
}

}  // namespace benchgate
