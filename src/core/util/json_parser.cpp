#include "core/util/json_parser.hpp"

#include <algorithm>

#include <fmt/core.h>

namespace benchgate {

std::size_t JsonFault::line_in(std::string_view whole) const {
  return static_cast<std::size_t>(
             std::ranges::count(whole.substr(0, std::size_t(place - whole.data())), '\n')) +
         1;
}

std::string JsonFault::message_in(std::string_view whole) const {
  const std::string what = kind == Kind::cut_short   ? "the JSON is cut short; did its writer finish?"
                           : kind == Kind::too_large ? "a number in the JSON is too large"
                           : kind == Kind::too_deep
                               ? fmt::format("nested more than {} deep, which is the limit", limits::nesting)
                               : "invalid JSON: " + lower_case(cause.substr(0, cause.rfind('.')));
  return fmt::format("line {}: {}", line_in(whole), what);
}

void JsonSource::replace_plain_string() {
  const auto is_plain = [](unsigned char c) { return c >= ' ' && c < 0x80 && c != '"' && c != '\\'; };
  const char* const close = std::find_if_not(at_ + 1, end_, is_plain);
  if (close == end_ || *close != '"') return;
  plain_string_ = {at_ + 1, close};
  at_ = close - 1;
}

void JsonSource::replace_non_finite() {
  const char* const start = at_ + (next_ == '-' ? 1 : 0);
  for (const std::string_view word : {"Infinity", "Inf", "inf", "NaN", "nan"}) {
    if (!std::string_view(start, end_).starts_with(word)) continue;
    non_finite_ = word[1] == 'a' ? NAN : INFINITY;
    at_ = start + word.size() - 1;
    next_ = '0';
    return;
  }
}

JsonFault fault_of(const rapidjson::ParseResult& result, JsonFault::Kind refusal, std::string_view text,
                   bool read_all) {
  const char* const place = text.data() + std::min(result.Offset(), text.size());
  if (result.Code() == rapidjson::kParseErrorTermination)
    return {refusal, place, "a string is not valid Unicode"};
  if (result.Code() == rapidjson::kParseErrorNumberTooBig) return {JsonFault::Kind::too_large, place};
  if (read_all) return {JsonFault::Kind::cut_short, text.data() + text.size()};
  return {JsonFault::Kind::invalid, place, rapidjson::GetParseError_En(result.Code())};
}

}  // namespace benchgate
