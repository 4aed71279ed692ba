#include "adapters/formats/catch2_console.hpp"

#include <re2/re2.h>

#include "adapters/formats/identity.hpp"
#include "adapters/formats/local_numbers.hpp"
#include "adapters/formats/readers.hpp"
#include "core/util/limits.hpp"
#include "core/util/text.hpp"

namespace benchgate {
namespace {

bool is_rule(std::string_view line, char mark) {
  return trim(line).size() >= 20 && trim(line).find_first_not_of(mark) == std::string_view::npos;
}

/// The test case and its sections, between the two rules above the source location that ends at `dots`.
std::string test_case_above(const Lines& lines, std::size_t dots) {
  std::string name;
  int rules = 0;
  for (std::size_t i = dots; i-- > 0;) {
    if (rules == 2 || is_rule(lines[i], '.')) break;
    if (is_rule(lines[i], '-')) {
      ++rules;
    } else if (rules == 1) {
      name.insert(0, std::string(trim(lines[i])) + (name.empty() ? "" : " "));
    }
  }
  return name;
}

/// A long name wraps in the first column, and ends on the line of the counts. What a test prints does not fit
/// that pattern.
std::string whole_name(const Lines& lines, std::size_t counts, std::string name) {
  constexpr std::size_t column_width = 35;
  for (std::size_t i = counts; i-- > 0 && name.size() < limits::name_bytes;) {
    const std::string_view part = trim(lines[i]);
    const bool was_full = part.size() + 1 + std::min(name.find(' '), name.size()) >= column_width;
    if (part.empty() || part.size() > column_width || !was_full || lines[i].starts_with(' ')) break;
    name.insert(0, std::string(part) + ' ');
  }
  return name;
}

/// A stream writes the table, so its numbers are the locale's.
std::string with_numbers(const char* pattern) {
  return replace_all(pattern, "NUMBER", local_number_pattern);
}

LocalNumbers numbers_of_times(const Lines& lines) {
  static const RE2 time(with_numbers(R"( (NUMBER) (?:ns|us|ms|s|m)\b)"));
  LocalNumbers numbers;
  for (const std::string_view line : lines) {
    re2::StringPiece rest(line.data(), line.size());
    for (std::string number; RE2::FindAndConsume(&rest, time, &number);) numbers.observe(number);
  }
  return numbers;
}

/// A benchmark takes three lines or more: counts, means and deviations. Its name may go on beside them.
/// Returns the index of its last line.
std::size_t read_catch2_rows(const Lines& lines, std::size_t i, const LocalNumbers& numbers, Result& result) {
  static const RE2 times(with_numbers(R"((.*?) *(NUMBER) (ns|us|ms|s|m) +-?NUMBER \w+ +-?NUMBER \w+ *)"));
  const std::size_t first = i;
  std::vector<double> figures;
  std::string name = result.id.name;
  while (i + 1 < lines.size() && !trim(lines[i + 1]).empty() && !is_rule(lines[i + 1], '-')) {
    std::string more;
    std::string number;
    std::string unit;
    if (figures.size() < 2 && RE2::FullMatch(lines[i + 1], times, &more, &number, &unit)) {
      figures.push_back(numbers.read_clear(number, lines, i + 1).value_or(0) *
                        *nanoseconds_per(unit == "m" ? "min" : unit));
    } else if (lines[i + 1].find("Benchmark failed") != std::string_view::npos) {
      result = not_measured(name, Status::failed, std::string(trim(lines[i + 1])));
      return i + 1;
    } else if (figures.size() == 2 && trim(lines[i + 1]).find("  ") == std::string_view::npos) {
      more = lines[i + 1];
    } else {
      break;
    }
    if (!trim(more).empty() && name.size() <= limits::name_bytes) name += ' ' + std::string(trim(more));
    ++i;
  }
  if (figures.empty()) refuse_line(lines, first, "this benchmark has no mean; is the output cut short?");
  result.id.name = name;
  result.value = figures[0];
  if (figures.size() > 1) result.deviation = figures[1];
  return i;
}

}  // namespace

Results read_catch2_console(const Lines& lines, const ReadOptions& /*options*/) {
  static const RE2 heading(R"(benchmark name +samples +iterations +(\S+).*)");
  static const RE2 counts(with_numbers(R"((\S.*?) +NUMBER +NUMBER +(NUMBER) (ns|us|ms|s|m) *)"));
  static const RE2 counts_alone(with_numbers(R"( *NUMBER +NUMBER +NUMBER (?:ns|us|ms|s|m) *)"));
  static const RE2 spaced_count(R"(  \d{1,3} \d{3}(?: +\S+){2,4} *$)");
  Results results;
  std::string test_case;
  std::string last_column;
  std::optional<LocalNumbers> numbers;
  for (std::size_t i = 0; i < lines.size(); ++i) {
    if (is_rule(lines[i], '.')) test_case = test_case_above(lines, i);
    std::string name;
    std::string number;
    std::string unit;
    if (RE2::FullMatch(lines[i], heading, &last_column) || last_column.empty()) continue;
    if (RE2::FullMatch(lines[i], counts_alone))
      refuse_line(
          lines, i,
          "what the test printed has parted this result from its name; use --reporter xml --out FILE");
    if (!RE2::FullMatch(lines[i], counts, &name, &number, &unit)) continue;
    // Columns stand further apart.
    if (RE2::PartialMatch(lines[i], spaced_count))
      refuse_line(lines, i, "a locale has put spaces in its counts; use --reporter xml --out FILE");
    if (!numbers) numbers = numbers_of_times(lines);
    // With --benchmark-no-analysis, the one line has the mean.
    Result result = measured(whole_name(lines, i, name),
                             last_column == "mean" ? numbers->read_clear(number, lines, i) : 0,
                             last_column != "mean" ? "ns"
                             : unit == "m"         ? "min"
                                                   : unit);
    if (last_column != "mean") i = read_catch2_rows(lines, i, *numbers, result);
    result.scope = test_case;
    results.push_back(std::move(result));
  }
  number_namesakes(results);
  return results;
}

}  // namespace benchgate
