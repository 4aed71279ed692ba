#include "adapters/formats/line_parts.hpp"

#include <algorithm>
#include <optional>
#include <span>

#include <re2/re2.h>

#include "core/model/metric.hpp"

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

/// Each word is a part of its own here.
LineParts tokens_of_line(std::string_view line) {
  static const RE2 token(
      R"(\s*(?:([:=|,;()\[\]#])|((?:\d{1,3}(?:,\d{3})+(?:\.\d+)?\b)?[^\s:=|,;()\[\]#]*)))");
  static const RE2 number(R"((\d+)((?:,\d{3})*(?:\.\d+)?(?:[eE][-+]?\d+)?)(.*))");
  using Kind = LinePart::Kind;
  LineParts tokens;
  re2::StringPiece rest(line);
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
    if (tokens[i].kind == Kind::integer && is_time_or_rate(tokens[i + 1].text)) tokens[i].kind = Kind::figure;
  }
  return tokens;
}

/// Marks the first figure in a unit of this kind, or with no kind the first of all.
bool mark_value(LineParts& tokens, std::optional<MetricKind> kind) {
  for (std::size_t i = 0; i < tokens.size(); ++i) {
    if (tokens[i].kind != LinePart::Kind::figure) continue;
    if (kind && (i + 1 == tokens.size() || !is_unit_of(tokens[i + 1].text, *kind))) continue;
    tokens[i].kind = LinePart::Kind::value;
    if (!kind) return true;
    tokens[i + 1].kind = LinePart::Kind::unit;
    if (tokens[i + 1].text.ends_with('.')) tokens[i + 1].text.pop_back();
    return true;
  }
  return false;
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

std::vector<LineParts> lines_with_measurements(const Lines& lines) {
  std::vector<LineParts> tokenised;
  for (const std::string_view line : std::span(lines).last(std::min(lines.size(), most_lines_studied))) {
    if (line.size() <= longest_line_studied) tokenised.push_back(tokens_of_line(line));
  }
  std::vector<LineParts> found;
  for (const auto kind : std::to_array<std::optional<MetricKind>>({MetricKind::time, MetricKind::rate, {}})) {
    for (LineParts& tokens : tokenised) {
      if (mark_value(tokens, kind)) found.push_back(with_words_joined(tokens));
    }
    if (!found.empty()) break;
  }
  return found;
}

}  // namespace benchgate
