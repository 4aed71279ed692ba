#include <algorithm>

#include <re2/re2.h>

#include "formats/readers.hpp"
#include "model/text.hpp"

namespace benchgate {
namespace {

struct GoResult {
  Result result;
  std::string package;
  /// " - ns/op" when the line has several metrics, as github-action-benchmark names them.
  std::string metric_suffix;
  std::string unit;
};

void add_go_metrics(const Lines& lines, std::size_t i, const GoResult& base, const std::string& figures,
                    std::vector<GoResult>& found) {
  auto words = split(replace_all(figures, "\t", " "), ' ');
  std::erase(words, "");
  if (words.empty() || words.size() % 2 != 0) refuse_line(lines, i, "this result is cut short");
  for (std::size_t word = 0; word < words.size(); word += 2) {
    const std::string& unit = words[word + 1];
    if (unit != "ns/op" && std::string_view("ns/op").starts_with(unit))
      refuse_line(lines, i, "this result is cut short");
    found.push_back({measured(base.result.id.name, parse_number(words[word]), unit), base.package,
                     words.size() > 2 ? " - " + unit : "", unit});
    found.back().result.scope = base.result.scope;
  }
}

}  // namespace

Results read_go(const Lines& lines, const ReadOptions& options) {
  static const RE2 package_line(R"(pkg: +(\S+)\s*)");
  static const RE2 result_line(
      R"((Benchmark\S*?)(?:-(\d+))?\s+\d+(?:\s+([-+]?[\d.]+(?:e[-+]?\d+)?(?:\s.*)?))?\s*)");
  static const RE2 google_line(R"(.*\d [num]?s +[\d.]+ [num]?s.*)");
  static const RE2 outcome_line(R"(--- (FAIL|SKIP): (Benchmark\S*?)(?:-(\d+))?(?:\s|$))");
  std::vector<GoResult> found;
  std::string package;
  for (std::size_t i = 0; i < lines.size(); ++i) {
    std::string name;
    std::string processors;
    std::string rest;
    if (RE2::FullMatch(lines[i], package_line, &package)) continue;
    if (RE2::PartialMatch(lines[i], outcome_line, &rest, &name, &processors)) {
      found.push_back(
          {not_measured(name, rest == "FAIL" ? Status::failed : Status::skipped, "go test says " + rest),
           package});
    } else if (RE2::FullMatch(trim(lines[i]), result_line, &name, &processors, &rest) &&
               !RE2::FullMatch(lines[i], google_line)) {
      const std::string scope =
          counted(static_cast<std::size_t>(std::min(parse_number(processors).value_or(1), 1e6)), "CPU");
      add_go_metrics(lines, i, {{.id = {.name = name}, .scope = scope}, package}, rest, found);
    }
  }
  const bool several_packages =
      std::ranges::any_of(found, [&](const GoResult& one) { return one.package != found.front().package; });
  Results results;
  results.reserve(found.size());
  for (GoResult& one : found) {
    if (options.with_selectors) {
      one.result.selector = {one.result.id.name};
      one.result.stable_name = one.result.id.name + " (" + one.package + ") - " + one.unit;
    }
    if ((several_packages || options.go_package_suffix) && !one.package.empty())
      one.result.id.name += " (" + one.package + ')';
    one.result.id.name += one.metric_suffix;
    results.push_back(std::move(one.result));
  }
  return results;
}

}  // namespace benchgate
