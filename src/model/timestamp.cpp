#include "model/timestamp.hpp"

#include <algorithm>
#include <ctime>

#include <fmt/chrono.h>

namespace benchgate {

std::string timestamp(std::int64_t seconds) {
  constexpr std::int64_t end_of_year_9999 = 253'402'300'799;
  return fmt::format("{:%FT%TZ}", fmt::gmtime(std::clamp<std::int64_t>(seconds, 0, end_of_year_9999)));
}

std::optional<std::int64_t> parse_timestamp(const std::string& text) {
  std::tm parts{};
  if (::strptime(text.c_str(), "%Y-%m-%dT%H:%M:%S%z", &parts) == nullptr) return std::nullopt;
  const auto offset = parts.tm_gmtoff;
  return ::timegm(&parts) - offset;
}

std::int64_t milliseconds_now() {
  return std::chrono::system_clock::now().time_since_epoch() / std::chrono::milliseconds(1);
}

}  // namespace benchgate
