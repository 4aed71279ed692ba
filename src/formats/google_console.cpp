#include <cmath>

#include <re2/re2.h>

#include "formats/google_rows.hpp"
#include "model/text.hpp"

namespace benchgate {
namespace {

/// "bytes_per_second=1.5Gi/s items=2k"
void add_console_counters(const std::string& rest, Result& result) {
  static const RE2 counter(R"((\S+)=(-?[\d.]+(?:e[-+]?\d+)?)([kKMGTPmunp]?)(i?))");
  constexpr std::string_view prefixes = "pnum_kMGTP";
  re2::StringPiece input(rest);
  for (std::string name, digits, prefix, binary;
       RE2::FindAndConsume(&input, counter, &name, &digits, &prefix, &binary);) {
    // Before version 1.8, bytes were counted in powers of 1024 without saying so.
    const double base = !binary.empty() || name == "bytes_per_second" ? 1024 : 1000;
    const double power = prefix.empty() ? 0 : double(prefixes.find(prefix == "K" ? "k" : prefix)) - 4;
    if (const auto number = parse_number(digits)) result.counters[name] = *number * std::pow(base, power);
  }
}

}  // namespace

Results read_google_console(const Lines& lines, const ReadOptions& /*options*/) {
  static const RE2 timed(
      R"((\S.*?) +([\d.]+(?:e[-+]?\d+)?) (ns|us|ms|s) +([\d.]+(?:e[-+]?\d+)?) (?:ns|us|ms|s)(?: +\d+(.*))? *)");
  static const RE2 untimed(R"((\S.*?) +(ERROR OCCURRED|SKIPPED): '(.*?)'? *)");
  static const RE2 started(R"(\S.*  +[\d.]+(?: [nums]*(?: +[\d.]*(?: [num]?)?)?)?)");
  std::vector<GoogleRow> rows;
  for (std::size_t i = 0; i < lines.size(); ++i) {
    // The rows of Catch2's table can look the same.
    if (lines[i].starts_with("benchmark name  ")) break;
    std::string name;
    std::string first;
    std::string second;
    std::string unit;
    std::string rest;
    if (RE2::FullMatch(lines[i], timed, &name, &first, &unit, &second, &rest)) {
      rows.push_back({google_time(name, parse_number(first), parse_number(second), unit)});
      add_console_counters(rest, rows.back().result);
    } else if (RE2::FullMatch(lines[i], untimed, &name, &first, &rest)) {
      rows.push_back({not_measured(name, first == "SKIPPED" ? Status::skipped : Status::failed, rest)});
    } else if (!rows.empty() && i + 1 == lines.size() && RE2::FullMatch(lines[i], started)) {
      refuse_line(lines, i, "the last row is cut short");
    }
  }
  return gather_google_rows(std::move(rows));
}

}  // namespace benchgate
