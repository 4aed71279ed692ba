#include <array>
#include <cmath>
#include <utility>

#include <fmt/core.h>
#include <re2/re2.h>

#include "adapters/formats/google_rows.hpp"
#include "adapters/formats/local_numbers.hpp"
#include "core/util/text.hpp"

namespace benchgate {
namespace {

/// With --benchmark_counters_tabular, the header names the counters in place of each row.
std::string with_titles(const std::string& rest, const std::vector<std::string>& titles) {
  auto cells = split(rest, ' ');
  std::erase(cells, "");
  std::string named;
  for (std::size_t i = 0; i < std::min(cells.size(), titles.size()); ++i)
    named += ' ' + titles[i] + '=' + cells[i];
  return named + rest;
}

std::vector<std::string> counter_titles(const std::string& rest) {
  auto titles = split(rest, ' ');
  std::erase(titles, "");
  std::erase(titles, "UserCounters...");
  return titles;
}

struct PrintedCounter {
  std::size_t row;
  std::size_t line;
  std::string name;
  std::string digits;
  double scale;
};

/// "bytes_per_second=1.5Gi/s items=2k"
void find_counters(const std::string& rest, std::size_t row, std::size_t line,
                   std::vector<PrintedCounter>& counters) {
  static const RE2 counter(fmt::format(R"((\S+)=(-?{})([kKMGTPmunp]?)(i?))", local_number_pattern));
  constexpr std::string_view prefixes = "pnum_kMGTP";
  re2::StringPiece input(rest);
  for (std::string name, digits, prefix, binary;
       RE2::FindAndConsume(&input, counter, &name, &digits, &prefix, &binary);) {
    // Before version 1.8, bytes were counted in powers of 1024 without saying so.
    const double base = !binary.empty() || name == "bytes_per_second" ? 1024 : 1000;
    const double power = prefix.empty() ? 0 : double(prefixes.find(prefix == "K" ? "k" : prefix)) - 4;
    counters.push_back({row, line, name, digits, std::pow(base, power)});
  }
}

/// printf writes the times, and it groups no digits. So a comma is a decimal one.
std::optional<double> printed_time(const std::string& text) {
  return parse_number(replace_all(text, ",", "."));
}

}  // namespace

Results read_google_console(const Lines& lines, const ReadOptions& /*options*/) {
  static const RE2 timed(
      R"((\S.*?) +([\d.,]+(?:e[-+]?\d+)?) (ns|us|ms|s) +([\d.,]+(?:e[-+]?\d+)?) (?:ns|us|ms|s)(?: +(\d+)(.*))? *)");
  static const RE2 header(R"(Benchmark +Time +CPU +Iterations(.*))");
  static const RE2 running(R"(Running (?:.*[/\\])?([^/\\]+))");
  static const RE2 untimed(R"((\S.*?) +(ERROR OCCURRED|SKIPPED): '(.*?)'? *)");
  static const RE2 started(R"(\S.*  +[\d.,]+(?: [nums]*(?: +[\d.,]*(?: [num]?)?)?)?)");
  // Repetitions end in a statistic of this kind.
  static const RE2 percentages(R"(.* % +\S+ % +\d+.*)");
  std::vector<GoogleRow> rows;
  std::vector<PrintedCounter> counters;
  LocalNumbers numbers;
  std::vector<std::string> titles;
  std::string program;
  int run = 0;
  bool follows_header = false;
  const auto add = [&](Result result, double iterations) {
    // A table's header comes again whenever its counters change, so only its first row shows a new run.
    if (std::exchange(follows_header, false) && !rows.empty() &&
        result.id.name == rows.front().result.id.name)
      ++run;
    result.scope = program;
    rows.push_back({.result = std::move(result), .iterations = iterations, .run = run});
  };
  for (std::size_t i = 0; i < lines.size(); ++i) {
    // The rows of Catch2's table can look the same.
    if (lines[i].starts_with("benchmark name  ")) break;
    std::array<std::string, 6> parts;
    auto& [name, first, unit, second, iterations, rest] = parts;
    if (RE2::FullMatch(lines[i], timed, &name, &first, &unit, &second, &iterations, &rest)) {
      add(google_time(name, printed_time(first), printed_time(second), unit),
          parse_number(iterations).value_or(0));
      numbers.observe(first);
      find_counters(with_titles(rest, titles), rows.size() - 1, i, counters);
    } else if (RE2::FullMatch(lines[i], untimed, &name, &first, &rest)) {
      add(not_measured(name, first == "SKIPPED" ? Status::skipped : Status::failed, rest), 0);
    } else if (lines[i].starts_with("Benchmark ") && RE2::FullMatch(lines[i], header, &rest)) {
      titles = counter_titles(rest);
      follows_header = true;
    } else if (lines[i].starts_with("Run on (") && i > 0) {
      RE2::FullMatch(lines[i - 1], running, &program);
      ++run;
    } else if (!rows.empty() && i + 1 == lines.size() && RE2::FullMatch(lines[i], started) &&
               !RE2::FullMatch(lines[i], percentages)) {
      refuse_line(lines, i, "the last row is cut short");
    }
  }
  for (const PrintedCounter& counter : counters) numbers.observe(counter.digits);
  for (const auto& [row, line, name, digits, scale] : counters) {
    if (const auto number = numbers.read_clear(digits, lines, line))
      rows[row].result.counters[name] = *number * scale;
  }
  return gather_google_rows(std::move(rows));
}

}  // namespace benchgate
