#include "adapters/formats/local_json.hpp"

#include <algorithm>
#include <vector>

#include <fmt/core.h>
#include <re2/re2.h>

#include "adapters/formats/local_numbers.hpp"
#include "core/util/text.hpp"

namespace benchgate {
namespace {

/// Where one document has numbers.
struct NumberPlaces {
  struct Place {
    std::string_view key;
    std::string_view text;
  };

  /// Members' values. A key starts with a quote, so there a comma before a digit can only be part of a
  /// number.
  std::vector<Place> values;
  /// Lists with a comma between two digits, which may or may not end a number.
  std::vector<Place> lists;
  const char* end = nullptr;
};

NumberPlaces find_numbers(std::string_view text) {
  static const RE2 token(
      R"(("(?:[^"\\\n]|\\.)*")(?:\s*:\s*(-?\d(?:[.,' ’\x{A0}\x{202F}]?\d)*(?:[eE][-+]?\d+)?))?)"
      R"(|(\[[-+.,\deE\s]*\d,\d[-+.,\deE\s]*\])|([\[\]{}]))");
  const auto view = [](const re2::StringPiece& piece) {
    return std::string_view(piece.data(), piece.size());
  };
  NumberPlaces places{.end = text.data() + text.size()};
  re2::StringPiece rest(text.data(), text.size());
  std::string_view key;
  int depth = 0;
  for (re2::StringPiece string, value, list, bracket;
       RE2::FindAndConsume(&rest, token, &string, &value, &list, &bracket);) {
    if (!string.empty()) key = view(string);
    if (!value.empty()) places.values.push_back({key, view(value)});
    if (!list.empty()) places.lists.push_back({key, view(list)});
    if (!bracket.empty()) depth += bracket == "[" || bracket == "{" ? 1 : -1;
    if (depth > 0) continue;
    places.end = rest.data();
    break;
  }
  return places;
}

bool is_plain_number(std::string_view text) {
  return std::ranges::count(text, '.') <= 1 &&
         text.find_first_not_of("0123456789.eE+-") == std::string_view::npos;
}

}  // namespace

std::optional<std::string> take_local_json(std::string_view whole, std::string_view& rest) {
  const NumberPlaces places = find_numbers(rest);
  if (std::ranges::all_of(places.values, is_plain_number, &NumberPlaces::Place::text)) return std::nullopt;
  const auto refuse = [&](std::string_view part, const std::string& cause) {
    refuse_line(lines_of(whole), static_cast<std::size_t>(std::count(whole.begin(), part.begin(), '\n')),
                fmt::format("{}; {}", cause, locale_remedy));
  };
  LocalNumbers numbers;
  for (const auto& [key, text] : places.values) numbers.observe(std::string(text));

  std::vector<std::pair<std::string_view, std::string>> changes;
  for (const auto& [key, text] : places.values) {
    const std::string written(text);
    const auto number = numbers.read(written);
    if (numbers.is_ambiguous(written))
      refuse(text, "the mark in " + written + " may be for decimals or for thousands");
    if (!number) refuse(text, abbreviate(written, 40) + " is not a number in any locale");
    if (number != parse_number(written)) changes.emplace_back(text, fmt::format("{}", *number));
  }
  for (const auto& [key, text] : places.lists) {
    // Google Benchmark's one list of numbers, which nothing reads.
    if (key != R"("load_avg")")
      refuse(text, "the JSON has a locale's numbers, so this list's commas are ambiguous");
    changes.emplace_back(text, "[]");
  }
  std::ranges::sort(changes, {}, [](const auto& change) { return change.first.data(); });

  std::string plain;
  const char* copied = rest.data();
  for (const auto& [written, replacement] : changes) {
    plain.append(copied, std::size_t(written.data() - copied)).append(replacement);
    copied = written.data() + written.size();
  }
  plain.append(copied, places.end);
  rest.remove_prefix(static_cast<std::size_t>(places.end - rest.data()));
  return plain;
}

}  // namespace benchgate
