#include <utility>

#include <re2/re2.h>

#include "adapters/formats/readers.hpp"
#include "core/util/text.hpp"

namespace benchgate {
namespace {

/// libtest's "test NAME ... bench: 1,234 ns/iter (+/- 56)", which Criterion can print too.
/// What a benchmark prints comes after the dots, so `started` keeps its name until its result follows.
std::optional<Result> read_libtest_line(const Lines& lines, std::size_t i, std::string& started) {
  static const RE2 start(R"(test (.+?) +\.\.\.(?: (.*))?)");
  static const RE2 outcome(R"((?:.*(bench:)|(FAILED))(.*))");
  static const RE2 figures(R"( *([\d,.]+) (\S+) \(\+/- ([\d,.]+)\)(?: = ([\d,.]+) MB/s)?.*)");
  std::string text(trim(lines[i]));
  const bool is_start = RE2::FullMatch(trim(lines[i]), start, &started, &text);
  if (text == "ok" || (is_start && text.starts_with("ignored"))) started.clear();
  std::string bench;
  std::string kind;
  std::string rest;
  if (started.empty() || !RE2::FullMatch(text, outcome, &bench, &kind, &rest)) return std::nullopt;
  // A print can look like an outcome too.
  if (!is_start && bench.empty() && !rest.empty()) return std::nullopt;
  if (!is_start && !bench.empty() && rest.find("(+/-") == std::string::npos) return std::nullopt;
  const std::string name = std::exchange(started, {});
  if (kind == "FAILED") return not_measured(name, Status::failed, "it panicked");
  std::array<std::string, 4> parts;
  auto& [value, unit, range, throughput] = parts;
  if (!RE2::FullMatch(rest, figures, &value, &unit, &range, &throughput))
    refuse_line(lines, i, "this result is cut short");
  Result result = measured(name, parse_grouped(value), unit);
  result.deviation = parse_grouped(range);
  if (const auto rate = parse_grouped(throughput)) result.counters["bytes_per_second"] = 1e6 * *rate;
  return result;
}

/// Criterion's "NAME  time:   [1.0 ms 1.1 ms 1.2 ms]". A long name has the line above to itself.
std::optional<Result> read_criterion_line(const Lines& lines, std::size_t i) {
  static const RE2 estimate(R"((.*?) *time: +\[([\d.]+) (\S+) ([\d.]+) (\S+) ([\d.]+) (\S+)\].*)");
  static const RE2 started(R"(.*time:   \[[^\]]*)");
  std::array<std::string, 7> parts;
  auto& [name, low, low_unit, middle, unit, high, high_unit] = parts;
  if (!RE2::FullMatch(lines[i], estimate, &name, &low, &low_unit, &middle, &unit, &high, &high_unit)) {
    if (RE2::FullMatch(lines[i], started)) refuse_line(lines, i, "this result is cut short");
    return std::nullopt;
  }
  Result result = measured(std::string(trim(trim(name).empty() && i > 0 ? lines[i - 1] : name)),
                           parse_number(middle), unit);
  const auto in_unit = [&](const std::string& number, const std::string& own) {
    return parse_number(number).value_or(0) * conversion_factor(own, result.metric.unit()).value_or(1);
  };
  result.deviation = (in_unit(high, high_unit) - in_unit(low, low_unit)) / 2;
  return result;
}

Results read_cargo(const Lines& lines, const ReadOptions& /*options*/) {
  static const RE2 running(R"( *Running .*[/\\]([^/\\]+?)(?:-[0-9a-f]{16})?(?:\.exe)?\)? *)");
  static const RE2 counting(R"(running \d+ tests?)");
  Results results;
  std::string started;
  std::string binary;
  std::size_t binaries = 0;
  for (std::size_t i = 0; i < lines.size(); ++i) {
    // Cargo names each binary on standard error, which may not have been kept.
    if (RE2::FullMatch(lines[i], running, &binary)) continue;
    if (RE2::FullMatch(lines[i], counting)) ++binaries;
    auto result = read_libtest_line(lines, i, started);
    if (!result) result = read_criterion_line(lines, i);
    if (!result) continue;
    result->scope = binary.empty() ? "binary " + std::to_string(binaries) : binary;
    results.push_back(std::move(*result));
  }
  return results;
}

}  // namespace

ResultFormat cargo_format() {
  return {.text = {read_cargo}};
}

ResultFormat criterion_format() {
  return {.borrows = {Tool::cargo}};
}

}  // namespace benchgate
