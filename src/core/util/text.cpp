#include "core/util/text.hpp"

#include <algorithm>
#include <cctype>
#include <charconv>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <numeric>

#include <fmt/format.h>
#include <utf8.h>

namespace benchgate {
namespace {

bool is_continuation(char byte) {
  return (static_cast<unsigned char>(byte) & 0xC0U) == 0x80U;
}

bool is_control(char32_t code) {
  const bool breaks_or_reorders = (code >= 0x2028 && code <= 0x202E) || (code >= 0x2066 && code <= 0x2069);
  return code < 0x20 || (code >= 0x7F && code < 0xA0) || breaks_or_reorders;
}

std::size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : a) {
    std::size_t diagonal = row[0]++;
    for (std::size_t j = 1; j < row.size(); ++j) {
      const bool same = std::tolower(static_cast<unsigned char>(letter)) ==
                        std::tolower(static_cast<unsigned char>(b[j - 1]));
      const std::size_t best = std::min({row[j] + 1, row[j - 1] + 1, diagonal + (same ? 0 : 1)});
      diagonal = row[j];
      row[j] = best;
    }
  }
  return row.back();
}

std::optional<std::string_view> closest(std::string_view word, std::span<const std::string_view> candidates) {
  std::optional<std::string_view> best;
  std::size_t best_distance = std::max<std::size_t>(2, word.size() / 3) + 1;
  for (const auto candidate : candidates) {
    const bool extends = word.size() >= 3 && (candidate.starts_with(word) || word.starts_with(candidate));
    const std::size_t distance = std::min(edit_distance(word, candidate), extends ? 2 : best_distance);
    if (distance < best_distance) {
      best = candidate;
      best_distance = distance;
    }
  }
  return best;
}

}  // namespace

std::string_view trim(std::string_view text) {
  constexpr std::string_view blanks = " \t\r\n";
  const auto first = text.find_first_not_of(blanks);
  if (first == std::string_view::npos) return {};
  return text.substr(first, text.find_last_not_of(blanks) - first + 1);
}

std::string lower_case(std::string_view text) {
  std::string lower(text);
  for (char& c : lower) c = char(std::tolower(static_cast<unsigned char>(c)));
  return lower;
}

std::vector<std::string> split(std::string_view text, char separator) {
  std::vector<std::string> parts;
  while (!text.empty()) {
    const auto end = std::min(text.find(separator), text.size());
    parts.emplace_back(text.substr(0, end));
    text.remove_prefix(std::min(end + 1, text.size()));
  }
  return parts;
}

std::string replace_all(std::string text, std::string_view from, std::string_view to) {
  // Replacing in place would move the rest of the text for every match.
  std::string result;
  std::size_t copied = 0;
  for (auto at = text.find(from); at != std::string::npos; at = text.find(from, copied)) {
    result.append(text, copied, at - copied).append(to);
    copied = at + from.size();
  }
  if (copied == 0) return text;
  result.append(text, copied);
  return result;
}

bool is_utf8(std::string_view text) {
  // Nearly all text is ASCII, which shows eight bytes at a time.
  std::uint64_t bits = 0;
  std::size_t at = 0;
  for (std::uint64_t word = 0; at + sizeof word <= text.size(); at += sizeof word) {
    std::memcpy(&word, text.data() + at, sizeof word);
    bits |= word;
  }
  for (; at < text.size(); ++at) bits |= static_cast<unsigned char>(text[at]);
  return (bits & 0x8080'8080'8080'8080) == 0 || utf8::is_valid(text);
}

std::string printable(std::string_view text) {
  const std::string valid = utf8::replace_invalid(text);
  std::string result;
  for (auto at = valid.begin(); at != valid.end();) {
    const char32_t code = utf8::unchecked::next(at);
    utf8::unchecked::append(is_control(code) ? ' ' : code, std::back_inserter(result));
  }
  return result;
}

std::string abbreviate(std::string_view text, std::size_t bytes) {
  constexpr std::string_view ellipsis = "…";
  if (text.size() <= bytes) return std::string(text);
  std::size_t end = bytes - std::min(bytes, ellipsis.size());
  while (end > 0 && is_continuation(text[end])) --end;
  return std::string(text.substr(0, end)).append(ellipsis);
}

std::string strip_colours(std::string_view text) {
  std::string result;
  for (auto at = text.find("\x1b["); at != std::string_view::npos; at = text.find("\x1b[")) {
    result += text.substr(0, at);
    const auto last = text.find_first_not_of("0123456789;?", at + 2);
    text.remove_prefix(last == std::string_view::npos ? text.size() : last + 1);
  }
  return result.append(text);
}

std::string log_tail(std::string_view log) {
  constexpr std::size_t most_lines = 30;
  constexpr std::size_t line_bytes = 300;
  constexpr std::size_t window = 65'536;
  const auto lines = split(strip_colours(trim(log.substr(log.size() - std::min(log.size(), window)))), '\n');
  std::string tail;
  for (std::size_t i = lines.size() - std::min(lines.size(), most_lines); i < lines.size(); ++i) {
    tail += abbreviate(printable(lines[i]), line_bytes) + '\n';
  }
  return tail;
}

std::string unknown_choice(std::string_view what, std::string_view word,
                           std::span<const std::string_view> choices) {
  const std::string shown = abbreviate(printable(word), 100);
  if (const auto meant = closest(shown, choices)) {
    return fmt::format(R"(unknown {} "{}"; did you mean "{}"?)", what, shown, *meant);
  }
  return fmt::format(R"(unknown {} "{}"; the choices are {})", what, shown, fmt::join(choices, ", "));
}

std::string counted(std::size_t count, std::string_view noun) {
  return std::to_string(count).append(" ").append(noun).append(count == 1 ? "" : "s");
}

std::optional<double> parse_number(std::string_view text) {
  double value = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (error != std::errc{} || end != text.data() + text.size() || !std::isfinite(value)) return std::nullopt;
  return value;
}

std::size_t count_characters(std::string_view text) {
  const std::string valid = utf8::replace_invalid(std::string(text));
  return std::size_t(utf8::distance(valid.begin(), valid.end()));
}

std::string short_commit(std::string_view commit) {
  return std::string(commit.substr(0, 7));
}

bool is_commit_id(std::string_view text) {
  return (text.size() == 40 || text.size() == 64) &&
         text.find_first_not_of("0123456789abcdef") == std::string_view::npos;
}

std::string shell_quote(std::string_view text) {
  const auto plain = [](unsigned char c) {
    return std::isalnum(c) != 0 || std::string_view("_-+=/.,:@%").find(char(c)) != std::string_view::npos;
  };
  if (!text.empty() && std::ranges::all_of(text, plain)) return std::string(text);
  return replace_all(std::string(text), "'", "'\\''").insert(0, 1, '\'').append("'");
}

}  // namespace benchgate
