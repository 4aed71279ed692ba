#include "adapters/formats/line_parts.hpp"

#include <algorithm>
#include <optional>
#include <span>

#include <re2/re2.h>

#include "core/model/metric.hpp"
#include "core/util/text.hpp"
#include "core/util/units.hpp"

namespace benchgate {
namespace {

// Enough to see a program's habits in, and a bound on the work that a huge log can cause.
constexpr std::size_t most_lines_studied = 5000;
constexpr std::size_t longest_line_studied = 400;

bool is_unit_of(const std::string& word, MetricKind kind) {
  // After a number, "min" is far more often a minimum.
  return word != "min" && Metric(word).kind() == kind;
}

bool is_time_or_rate(const std::string& word) {
  return is_unit_of(word, MetricKind::time) || is_unit_of(word, MetricKind::rate);
}

bool is_plus_minus(const LinePart& token) {
  return token.kind == LinePart::Kind::mark && (token.text == "±" || token.text.starts_with('+'));
}

/// Each word is a part of its own here.
LineParts tokens_of_line(std::string_view line) {
  static const RE2 token(
      R"(\s*(?:([:=|,;()\[\]#±]|\+/?-)|((?:\d{1,3}(?:,\d{3})+(?:\.\d+)?\b)?[^\s:=|,;()\[\]#±]*)))");
  static const RE2 number(R"((\d+)((?:,\d{3})*(?:\.\d+)?(?:[eE][-+]?\d+)?)(.*))");
  using Kind = LinePart::Kind;
  LineParts tokens;
  const std::string spaced = replace_all(std::string(line), "+/-", " +/-");
  re2::StringPiece rest(spaced);
  for (std::string mark, word; RE2::Consume(&rest, token, &mark, &word) && !(mark.empty() && word.empty());) {
    std::string digits;
    std::string fraction;
    std::string unit;
    if (!mark.empty()) {
      tokens.push_back({Kind::mark, mark});
    } else if (RE2::FullMatch(word, number, &digits, &fraction, &unit) &&
               (unit.empty() || is_time_or_rate(unit))) {
      tokens.push_back({fraction.empty() ? Kind::integer : Kind::figure, digits + fraction});
      if (!unit.empty()) tokens.push_back({Kind::words, unit});
    } else {
      tokens.push_back({Kind::words, word});
    }
  }
  for (std::size_t i = 0; i + 1 < tokens.size(); ++i) {
    if (tokens[i].kind == Kind::integer &&
        (is_time_or_rate(tokens[i + 1].text) || is_plus_minus(tokens[i + 1])))
      tokens[i].kind = Kind::figure;
  }
  return tokens;
}

/// The places of a measurement's number and its unit.
struct Measurement {
  std::size_t value = 0;
  std::size_t unit = 0;
  /// Those that describe it. The last names it.
  std::string words;
};

/// Words stand before their number, as in "min 1 ms avg 2 ms", or behind it, as in "1 ms min, 2 ms avg".
void find_words(const LineParts& tokens, std::vector<Measurement>& found) {
  const auto ends_clause = [&](std::size_t i) {
    return i == tokens.size() ||
           (tokens[i].kind == LinePart::Kind::mark && tokens[i].text != ":" && tokens[i].text != "=");
  };
  for (std::size_t k = 0, start = 0; k < found.size(); ++k) {
    std::size_t end = found[k].unit + 1;
    while (!ends_clause(end) && tokens[end].kind == LinePart::Kind::words) ++end;
    if (!ends_clause(end)) end = found[k].unit + 1;
    for (std::size_t i = start; i < end; ++i) {
      if (i < found[k].value && tokens[i].kind == LinePart::Kind::figure) found[k].words.clear();
      if (tokens[i].kind == LinePart::Kind::words && i != found[k].unit)
        found[k].words += ' ' + tokens[i].text;
    }
    start = end;
  }
}

/// A reference's time, or a spread or an extreme. The first one's words may be a kernel's name, such as
/// "max".
bool is_aside(const Measurement& one, bool is_first) {
  static const RE2 spread(
      R"((?i)[^a-z](?:max|maximum|std|stddev|stdev|sd|deviation|variance|p9\d)(?:[^a-z]|$))");
  return names_reference(one.words) || (!is_first && RE2::PartialMatch(one.words, spread));
}

std::vector<Measurement> measurements_in(const LineParts& tokens, MetricKind kind) {
  std::vector<Measurement> found;
  for (std::size_t i = 0; i + 1 < tokens.size(); ++i) {
    if (tokens[i].kind != LinePart::Kind::figure || (i > 0 && is_plus_minus(tokens[i - 1]))) continue;
    // In "1.5 ± 0.1 ms", the unit follows the spread.
    const std::size_t unit = i + 3 < tokens.size() && is_plus_minus(tokens[i + 1]) ? i + 3 : i + 1;
    if (is_unit_of(tokens[unit].text, kind) &&
        (found.empty() || conversion_factor(tokens[unit].text, tokens[found.front().unit].text)))
      found.push_back({i, unit});
  }
  find_words(tokens, found);
  std::vector<Measurement> kept = found;
  std::erase_if(kept,
                [&](const Measurement& one) { return is_aside(one, one.value == found.front().value); });
  return kept.empty() ? found : kept;
}

/// Marks the figures in a unit of this kind, or with no kind the first of all.
bool mark_values(LineParts& tokens, std::optional<MetricKind> kind) {
  if (!kind) {
    const auto first = std::ranges::find(tokens, LinePart::Kind::figure, &LinePart::kind);
    if (first != tokens.end()) first->kind = LinePart::Kind::value;
    return first != tokens.end();
  }
  const std::vector<Measurement> found = measurements_in(tokens, *kind);
  for (const Measurement& one : found) {
    tokens[one.value].kind = LinePart::Kind::value;
    tokens[one.value].label = one.words.substr(one.words.rfind(' ') + 1);
    tokens[one.unit].kind = LinePart::Kind::unit;
    if (tokens[one.unit].text.ends_with('.')) tokens[one.unit].text.pop_back();
  }
  return !found.empty();
}

LineParts with_words_joined(const LineParts& tokens) {
  LineParts parts;
  for (const LinePart& token : tokens) {
    if (token.kind == LinePart::Kind::words && !parts.empty() && parts.back().kind == token.kind) {
      parts.back().text += ' ' + token.text;
    } else {
      parts.push_back(token);
    }
  }
  return parts;
}

}  // namespace

bool names_reference(const std::string& words) {
  static const RE2 reference("(?i)(?:^|[^a-z])(?:cpu|host|reference)(?:[^a-z]|$)");
  static const RE2 gpu("(?i)gpu|device");
  return RE2::PartialMatch(words, reference) && !RE2::PartialMatch(words, gpu);
}

std::vector<LineParts> lines_with_measurements(const Lines& lines) {
  std::vector<LineParts> tokenised;
  for (const std::string_view line : std::span(lines).last(std::min(lines.size(), most_lines_studied))) {
    if (line.size() <= longest_line_studied) tokenised.push_back(tokens_of_line(line));
  }
  std::vector<LineParts> found;
  for (const auto kind : std::to_array<std::optional<MetricKind>>({MetricKind::time, MetricKind::rate, {}})) {
    for (LineParts& tokens : tokenised) {
      if (mark_values(tokens, kind)) found.push_back(with_words_joined(tokens));
    }
    if (!found.empty()) break;
  }
  return found;
}

}  // namespace benchgate
