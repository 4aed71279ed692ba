#include <algorithm>
#include <charconv>

#include <fmt/core.h>

#include "api/routes.hpp"
#include "core/util/text.hpp"

namespace benchgate::api {

std::optional<std::int64_t> positive_number(const std::string& text) {
  std::int64_t value = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  return error == std::errc{} && end == text.data() + text.size() && value > 0 ? std::optional(value)
                                                                               : std::nullopt;
}

std::optional<std::int64_t> Call::number(const std::string& name, std::int64_t most) const {
  const auto text = request.parameter(name);
  const auto value = text ? positive_number(*text) : std::nullopt;
  if (text && (!value || *value > most)) {
    throw http::Refusal(400, name + " must be a whole number from 1" +
                                 (most == INT64_MAX ? "" : fmt::format(" to {}", most)));
  }
  return value;
}

store::HistoryScope Call::scope() const {
  const auto testbeds = store::list_testbeds(database, repository.id);
  const auto named = request.parameter("testbed");
  if (named && std::ranges::count(testbeds, *named) == 0)
    throw http::Refusal(404, "no testbed of this name has results");
  return {repository.id, named.value_or(testbeds.empty() ? "" : testbeds.front())};
}

store::Page Call::page(std::int64_t usual, std::int64_t most) const {
  return {limit(usual, most) + 1, number("before").value_or(INT64_MAX),
          request.parameter("search").value_or("")};
}

store::Measurement Call::measurement(const std::string& parameter, const std::string& digits) const {
  if (digits.size() < 7 || digits.find_first_not_of("0123456789abcdefABCDEF") != std::string::npos)
    throw http::Refusal(400, parameter + " must be seven or more digits of a commit id");
  const auto commit = store::complete_commit(database, repository.id, lower_case(digits));
  const auto found = commit ? store::find_measurement(database, scope(), *commit) : std::nullopt;
  if (!found)
    throw http::Refusal(
        404, fmt::format("{}: this testbed has no results for {}", parameter, abbreviate(digits, 64)));
  return *found;
}

bool Call::flag(const std::string& name) const {
  const std::string word = request.parameter(name).value_or("false");
  if (word != "true" && word != "false") throw http::Refusal(400, name + " must be true or false");
  return word == "true";
}

bool Call::wants_csv() const {
  const std::string format = request.parameter("format").value_or("json");
  if (format != "json" && format != "csv") throw http::Refusal(400, "format must be json or csv");
  return format == "csv";
}

}  // namespace benchgate::api
