#include "core/util/timestamp.hpp"

#include <algorithm>
#include <sstream>

#include <date/date.h>
#include <fmt/chrono.h>

#include "core/util/text.hpp"

namespace benchgate {

std::string timestamp(std::int64_t seconds) {
  constexpr std::int64_t end_of_year_9999 = 253'402'300'799;
  return fmt::format("{:%FT%TZ}", fmt::gmtime(std::clamp<std::int64_t>(seconds, 0, end_of_year_9999)));
}

std::optional<std::int64_t> parse_timestamp(const std::string& text) {
  // One format takes only one spelling of the offset.
  std::istringstream input(replace_all(replace_all(text, ":", ""), "Z", "+0000"));
  // Nanoseconds take every digit that a fraction may have, and a double holds any year.
  date::sys_time<std::chrono::duration<double, std::nano>> time;
  if (!date::from_stream(input, "%FT%H%M%S%z", time)) return std::nullopt;
  return std::chrono::floor<std::chrono::seconds>(time).time_since_epoch().count();
}

std::int64_t milliseconds_now() {
  return std::chrono::system_clock::now().time_since_epoch() / std::chrono::milliseconds(1);
}

}  // namespace benchgate
