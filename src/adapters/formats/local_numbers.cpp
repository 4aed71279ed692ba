#include "adapters/formats/local_numbers.hpp"

#include <algorithm>

#include <fmt/core.h>
#include <re2/re2.h>

#include "core/util/text.hpp"

namespace benchgate {
namespace {

/// The number that a cell is, if `decimal` is its decimal mark.
std::optional<double> read_with(std::string cell, char decimal) {
  // Most cells are plain, and the expressions cost far more than parsing does.
  if (cell.find_first_not_of(decimal == '.' ? "0123456789." : "0123456789") == std::string::npos)
    return parse_number(cell);
  // India groups by hundreds above the first thousand.
  static const RE2 with_point(
      R"([-+]?(?:[1-9]\d{0,2}(?:[, ']\d{3})+|[1-9]\d?(?:,\d\d)+,\d{3}|\d*)(?:\.\d*)?(?:[eE][-+]?\d+)?)");
  static const RE2 with_comma(R"([-+]?(?:[1-9]\d{0,2}(?:[. ']\d{3})+|\d*)(?:,\d*)?(?:[eE][-+]?\d+)?)");
  for (const char* mark : {"\u00A0", "\u202F", "\u2019"}) cell = replace_all(cell, mark, " ");
  cell = replace_all(cell, "\u2212", "-");
  if (!RE2::FullMatch(cell, decimal == '.' ? with_point : with_comma)) return std::nullopt;
  std::erase_if(cell, [&](char c) { return c == ' ' || c == '\'' || c == (decimal == '.' ? ',' : '.'); });
  std::ranges::replace(cell, decimal, '.');
  return parse_number(std::string_view(cell).substr(cell.starts_with('+') ? 1 : 0));
}

}  // namespace

void LocalNumbers::observe(const std::string& cell) {
  const bool fits_point = read_with(cell, '.').has_value();
  const bool fits_comma = read_with(cell, ',').has_value();
  saw_decimal_point_ = saw_decimal_point_ || (fits_point && !fits_comma);
  saw_decimal_comma_ = saw_decimal_comma_ || (fits_comma && !fits_point);
}

bool LocalNumbers::is_ambiguous(const std::string& cell) const {
  const auto by_point = read_with(cell, '.');
  const auto by_comma = read_with(cell, ',');
  if (!by_point || !by_comma || by_point == by_comma || saw_decimal_point_ != saw_decimal_comma_)
    return false;
  // With nothing else to go by, the separator's own convention settles only its own decimal mark.
  return saw_decimal_point_ || cell.find(separator_ == ';' ? ',' : '.') == std::string::npos;
}

std::optional<double> LocalNumbers::read(const std::string& cell) const {
  if (is_ambiguous(cell)) return std::nullopt;
  const bool comma_first = saw_decimal_point_ != saw_decimal_comma_ ? saw_decimal_comma_ : separator_ == ';';
  const auto number = read_with(cell, comma_first ? ',' : '.');
  return number ? number : read_with(cell, comma_first ? '.' : ',');
}

std::optional<double> LocalNumbers::read_clear(const std::string& cell, const Lines& lines,
                                               std::size_t line) const {
  if (is_ambiguous(cell))
    refuse_line(lines, line,
                fmt::format("the mark in {} may be for decimals or for thousands; {}", printable(cell),
                            locale_remedy));
  return read(cell);
}

}  // namespace benchgate
