// Rows from any program's printed lines, by the user's `pattern`.

#include <algorithm>
#include <cmath>
#include <map>
#include <span>

#include <fmt/core.h>
#include <re2/re2.h>

#include "adapters/formats/csv.hpp"
#include "adapters/formats/identity.hpp"
#include "adapters/formats/readers.hpp"
#include "core/model/result_pattern.hpp"
#include "core/util/text.hpp"
#include "core/util/units.hpp"

namespace benchgate {
namespace {

struct MatchedLine {
  std::size_t index = 0;
  std::string name;
  std::string value;
  std::string unit;
  Axes axes;
};

/// `[\d.]+ ms` finds 234.5 in "1,234.5 ms", and 05 in "1.2e-05 ms".
bool is_part_of_longer_number(std::string_view line, std::string_view value, bool commas_separate) {
  static const RE2 head(R"((?:\d(?:[.'’\x{A0}\x{202F}]|\.?[eE][-+]?)?|(?:^|[\s:=(])[-−])$)");
  static const RE2 tail(R"(^(?:[.'’\x{A0}\x{202F}]|[eE][-+]?)?\d)");
  static const RE2 head_with_comma(R"(\d,$)");
  static const RE2 tail_with_comma(R"(^,\d)");
  const auto start = static_cast<std::size_t>(value.data() - line.data());
  const std::string_view before = line.substr(0, start);
  const std::string_view after = line.substr(start + value.size());
  return RE2::PartialMatch(before, head) || RE2::PartialMatch(after, tail) ||
         (!commas_separate &&
          (RE2::PartialMatch(before, head_with_comma) || RE2::PartialMatch(after, tail_with_comma)));
}

/// What one line's groups took.
struct Captures {
  std::string name;
  Axes axes;
  /// With their labels, in the line's order.
  std::vector<std::pair<std::string, std::string_view>> values;
  std::map<std::string, std::string> units;
};

struct GroupLabels {
  std::map<int, std::string> values;
  std::map<int, std::string> units;
};

Captures captures_of(const RE2& pattern, const GroupLabels& labels,
                     const std::vector<re2::StringPiece>& groups) {
  Captures found;
  for (const auto& [number, group] : pattern.CapturingGroupNames()) {
    const re2::StringPiece& piece = groups[static_cast<std::size_t>(number)];
    const std::string_view text = trim({piece.data(), piece.size()});
    if (const auto label = labels.values.find(number); label != labels.values.end()) {
      if (!text.empty() || label->second.empty()) found.values.emplace_back(label->second, text);
    } else if (text.empty() || group == repetition_group) {
      continue;
    } else if (group == "name") {
      found.name = text;
    } else if (labels.units.contains(number)) {
      // `\S+` also takes the sentence's punctuation, and "GB/s," would be no rate.
      found.units[labels.units.at(number)] = text.substr(0, text.find_last_not_of(",;:)]|") + 1);
    } else {
      found.axes.emplace_back(group, text);
    }
  }
  return found;
}

/// One for each value.
std::vector<MatchedLine> matched_lines(const Lines& lines, const RE2& pattern) {
  // A pattern that has a comma knows about them, so they may stand between two numbers.
  const bool commas_separate = pattern.pattern().find(',') != std::string::npos;
  const GroupLabels labels{labelled_groups(pattern.NamedCapturingGroups(), "value"),
                           labelled_groups(pattern.NamedCapturingGroups(), "unit")};
  std::vector<MatchedLine> matches;
  std::vector<re2::StringPiece> groups(static_cast<std::size_t>(pattern.NumberOfCapturingGroups()) + 1);
  for (std::size_t i = 0; i < lines.size(); ++i) {
    if (!pattern.Match(lines[i], 0, lines[i].size(), RE2::UNANCHORED, groups.data(), int(groups.size())))
      continue;
    Captures found = captures_of(pattern, labels, groups);
    for (const auto& [label, text] : found.values) {
      if (!text.empty() && is_part_of_longer_number(lines[i], text, commas_separate)) {
        refuse_line(lines, i,
                    fmt::format(R"(the pattern takes only "{}" of a longer number; let its value group take )"
                                R"(all of it, as (?P<value>\S+) does)",
                                printable(abbreviate(text, 40))));
      }
      matches.push_back({i, found.name + (found.name.empty() || label.empty() ? "" : "/") + label,
                         std::string(text), found.units[found.units.contains(label) ? label : ""],
                         found.axes});
    }
    check_benchmark_count(matches.size());
  }
  return matches;
}

/// What the last digit of this text is worth, whichever marks it has.
double last_digit_of(const std::string& text, double value) {
  std::string digits = text.substr(0, text.find_first_of("eE"));
  std::erase_if(digits, [](char c) { return c < '0' || c > '9'; });
  const double steps = parse_number(digits).value_or(0);
  return steps > 0 ? std::abs(value) / steps : 0;
}

/// A program that prints each call's time prints the cold one too, which would outweigh all the others.
void drop_warm_ups(Results& results) {
  std::map<std::string, std::vector<std::size_t>> repetitions;
  for (std::size_t i = 0; i < results.size(); ++i) repetitions[results[i].id.name].push_back(i);
  std::vector<bool> is_warm_up(results.size());
  for (const auto& [name, places] : repetitions) {
    const Result& first = results[places.front()];
    const auto is_better = [&](std::size_t place) {
      const Result& later = results[place];
      const auto factor = conversion_factor(later.metric.unit(), first.metric.unit());
      return factor && first.metric.towards_worse(first.value - *factor * later.value) > 0;
    };
    is_warm_up[places.front()] = places.size() > 1 && first.status == Status::ok &&
                                 std::ranges::all_of(std::span(places).subspan(1), is_better);
  }
  Results kept;
  for (std::size_t i = 0; i < results.size(); ++i) {
    if (!is_warm_up[i]) kept.push_back(std::move(results[i]));
  }
  results = std::move(kept);
}

Result row_of_line(const Lines& lines, const MatchedLine& match, const LocalNumbers& numbers,
                   const ReadOptions& options) {
  const auto refuse = [&](std::string_view cause) { refuse_line(lines, match.index, cause); };
  const auto value = numbers.read(match.value);
  if (!value && numbers.is_ambiguous(match.value))
    refuse("is the mark in this value for decimals or thousands? Print it without thousands marks");
  if (!value && !means_no_value(match.value) && lower_case(match.value) != "-inf")
    refuse("what the pattern's value group takes is not a number; narrow the pattern");
  const std::string& unit = match.unit.empty() ? options.unit : match.unit;
  if (unit.empty()) refuse("the pattern finds no unit here; set the unit beside the pattern");
  const bool is_time = nanoseconds_per(unit).has_value();
  const auto stated = is_time ? std::nullopt : stated_direction(options);
  const auto better = stated ? stated : direction_of(unit);
  if (!better) {
    refuse(fmt::format(R"(the unit "{}" does not show which way is better; add metrics = ["value:higher"] )"
                       R"(or ["value:lower"] to the suite, or pass one to --metric)",
                       printable(abbreviate(unit, 40))));
  }
  const std::string unnamed = is_time ? "time" : "value";
  Result result = measured(with_axes(match.name.empty() ? unnamed : match.name, match.axes), value, unit);
  result.metric.better = *better;
  result.axes = match.axes;
  if (is_time || result.metric.kind() == MetricKind::rate)
    result.last_digit = last_digit_of(match.value, result.value);
  return result;
}

}  // namespace

Results read_printed_lines(const Lines& lines, const ReadOptions& options) {
  const RE2 pattern(options.pattern, RE2::Quiet);
  if (!pattern.ok()) throw InputError("the pattern is no valid regular expression");
  const std::vector<MatchedLine> matches = matched_lines(lines, pattern);
  LocalNumbers numbers(',');
  for (const MatchedLine& match : matches) numbers.observe(match.value);
  Results results;
  results.reserve(matches.size());
  for (const MatchedLine& match : matches) results.push_back(row_of_line(lines, match, numbers, options));
  if (pattern.NamedCapturingGroups().contains(std::string(repetition_group))) {
    drop_warm_ups(results);
  } else {
    refuse_namesakes(results,
                     "give the pattern a named group for what differs between their lines, or add "
                     "(?P<repetition>) to it if they are repetitions");
  }
  return results;
}

ResultFormat pattern_format() {
  return {};
}

}  // namespace benchgate
