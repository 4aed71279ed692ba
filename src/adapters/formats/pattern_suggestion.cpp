#include "adapters/formats/pattern_suggestion.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include <fmt/format.h>
#include <re2/re2.h>

#include "adapters/formats/line_parts.hpp"
#include "adapters/formats/readers.hpp"
#include "core/util/text.hpp"

namespace benchgate {
namespace {

using Kind = LinePart::Kind;

/// Only what has a meaning in a regular expression, since people will read and edit the pattern.
std::string literal_expression(std::string text) {
  static const RE2 special(R"([\\.+*?()|\[\]{}^$])");
  RE2::GlobalReplace(&text, special, R"(\\\0)");
  return replace_all(replace_all(text, "'", R"(\x27)"), " ", R"(\s+)");
}

/// The lines of the commonest shape. Of two that are as common, the later wins: results follow the set-up.
std::vector<LineParts> commonest_shape(const std::vector<LineParts>& lines) {
  std::map<std::string, std::vector<LineParts>> by_shape;
  const std::vector<LineParts>* commonest = nullptr;
  for (const LineParts& line : lines) {
    std::string shape;
    for (const LinePart& part : line)
      shape += part.kind == Kind::mark ? part.text : std::to_string(int(part.kind));
    std::vector<LineParts>& alike = by_shape[shape];
    alike.push_back(line);
    if (commonest == nullptr || alike.size() >= commonest->size()) commonest = &alike;
  }
  return *commonest;
}

/// The whole words in which all the texts end, with the space before them.
std::string common_last_words(const std::set<std::string>& texts) {
  const std::string& first = *texts.begin();
  for (auto space = first.find(' '); space != std::string::npos; space = first.find(' ', space + 1)) {
    std::string end = first.substr(space);
    if (std::ranges::all_of(texts, [&](const std::string& text) { return text.ends_with(end); })) return end;
  }
  return {};
}

/// A program may print a slower time in a larger unit, and its row must not vanish then.
std::string units_expression(const std::set<std::string>& texts) {
  static const RE2 short_time("[nuµm]s");
  static const RE2 prefixed_rate(R"([kKMGT]((?i:B/s|flop/?s)))");
  std::set<std::string> found;
  for (const std::string& text : texts) {
    std::string rest;
    if (RE2::FullMatch(text, short_time)) {
      found.insert(R"((?:[nuµm]|\b)s\b)");
    } else {
      found.insert(RE2::FullMatch(text, prefixed_rate, &rest) ? "[kKMGT]" + rest : literal_expression(text));
    }
  }
  std::vector<std::string> units(found.begin(), found.end());
  // The longest first, so that "ms" does not hide "ms/op".
  std::ranges::stable_sort(units, std::greater{},
                           [](const std::string& unit) { return unit.starts_with('(') ? 0 : unit.size(); });
  return fmt::format("{}", fmt::join(units, "|"));
}

/// Writes the expression for lines of one shape, a part at a time.
class PatternWriter {
 public:
  explicit PatternWriter(std::string_view value_expression) : value_expression_(value_expression) {}

  std::string write(const std::vector<LineParts>& lines) {
    const LineParts& model = lines.front();
    has_several_values_ = std::ranges::count(model, Kind::value, &LinePart::kind) > 1;
    std::string pattern = model.front().kind == Kind::value ? R"(^\s*)" : "";
    for (std::size_t i = 0; i < model.size(); ++i) {
      std::set<std::string> texts;
      for (const LineParts& line : lines) texts.insert(line[i].text);
      const Kind kind = model[i].kind;
      const bool may_touch =
          kind == Kind::mark || kind == Kind::unit || (i > 0 && model[i - 1].kind == Kind::mark);
      if (i > 0) pattern += may_touch ? R"(\s*)" : R"(\s+)";
      pattern += expression_for(model[i], texts);
      if (i + 1 == model.size() && kind == Kind::words && texts.size() > 1) pattern += R"(\s*$)";
    }
    return pattern;
  }

 private:
  std::string expression_for(const LinePart& part, const std::set<std::string>& texts) {
    switch (part.kind) {
      case Kind::mark:
        return literal_expression(*texts.begin());
      case Kind::words:
        return words_expression(texts);
      case Kind::integer:
        return integer_expression();
      case Kind::figure:
        label_.clear();
        return R"(\S+)";
      case Kind::value:
        return value_group(part.label);
      case Kind::unit:
        break;
    }
    return fmt::format("(?P<unit{}>{})", suffix_, units_expression(texts));
  }

  std::string value_group(const std::string& label) {
    label_.clear();
    suffix_ = has_several_values_ ? '_' + fresh_name(label) : "";
    return fmt::format("(?P<value{}>{})", suffix_, value_expression_);
  }

  std::string words_expression(const std::set<std::string>& texts) {
    const std::string constant = texts.size() == 1 ? *texts.begin() : common_last_words(texts);
    const std::string group =
        texts.size() == 1 ? "" : group_for(taken_.contains("name") ? label_ : "name", ".+?");
    label_ = constant.substr(constant.rfind(' ') + 1);
    return group + literal_expression(constant);
  }

  std::string integer_expression() {
    static const RE2 counts_repetitions(
        "(?i)run|rep|repeat|repetition|trial|round|iter|iteration|step|epoch");
    // A program may choose these anew in each run, which would rename the row.
    static const RE2 counts_calls("(?i)runs|reps|repeats|iters|iterations|samples|calls");
    const std::string label = std::exchange(label_, {});
    if (RE2::FullMatch(label, counts_calls)) return R"(\d+)";
    return group_for(RE2::FullMatch(label, counts_repetitions) ? std::string(repetition_group) : label,
                     R"(\d+)");
  }

  std::string group_for(const std::string& label, std::string_view expression) {
    // Beside several values, a name such as value_size would be one more.
    return fmt::format(
        "(?P<{}>{})", fresh_name(has_several_values_ ? replace_all(label, "value_", "") : label), expression);
  }

  std::string fresh_name(std::string label) {
    static const RE2 no_name_character(R"(\W+)");
    RE2::GlobalReplace(&label, no_name_character, "");
    if (label.empty()) label = "n";
    std::string name = label;
    for (int attempt = 2; !taken_.insert(name).second; ++attempt) name = label + std::to_string(attempt);
    return name;
  }

  std::string_view value_expression_;
  /// The word before the part that is being written, which names its group.
  std::string label_;
  bool has_several_values_ = false;
  /// What the latest value's group and its unit's have after their names.
  std::string suffix_;
  std::set<std::string> taken_{"value", "unit"};
};

bool pattern_reads(const std::string& pattern, const Lines& lines) {
  try {
    return !read_printed_lines(lines, {.pattern = pattern, .unit = "ms"}).empty();
  } catch (const InputError&) {
    return false;
  }
}

std::vector<LineParts> up_to_the_measurement(std::vector<LineParts> lines) {
  for (LineParts& line : lines) {
    const auto is_measurement = [](const LinePart& part) {
      return part.kind == Kind::value || part.kind == Kind::unit;
    };
    while (!is_measurement(line.back())) line.pop_back();
  }
  return lines;
}

}  // namespace

std::optional<PatternSuggestion> suggest_pattern(std::string_view text) {
  const Lines lines = lines_of(text);
  const std::vector<LineParts> whole = lines_with_measurements(lines);
  if (whole.empty()) return std::nullopt;
  const bool has_unit = std::ranges::count(whole.front(), Kind::unit, &LinePart::kind) > 0;
  const std::array shapes{commonest_shape(up_to_the_measurement(whole)), commonest_shape(whole)};
  // The plainest pattern that works. The first form of the value also takes "nan", which fails its row.
  for (const bool has_repetitions : {false, true}) {
    for (const std::vector<LineParts>& shape : shapes) {
      for (const std::string_view value :
           {has_unit ? R"(\S*\d|-?(?i:nan|inf))" : R"(\S+)", R"(\d[\d.,]*(?:[eE][-+]?\d+)?)"}) {
        std::string pattern = PatternWriter(value).write(shape);
        if (has_repetitions) pattern += fmt::format("(?P<{}>)", repetition_group);
        if (pattern_reads(pattern, lines)) return {{pattern, has_unit, has_repetitions}};
      }
    }
  }
  return std::nullopt;
}

std::string pattern_advice(std::string_view text) {
  const auto suggestion = suggest_pattern(text);
  if (!suggestion) return {};
  // With no space in it, the line of TOML is never wrapped.
  return fmt::format("to read its lines{}, pass this to --pattern or add it to the suite{}: pattern='{}'",
                     suggestion->has_repetitions ? ", with those of one name as repetitions" : "",
                     suggestion->has_unit ? "" : R"(, with their unit, as in unit = "ms")",
                     suggestion->pattern);
}

}  // namespace benchgate
