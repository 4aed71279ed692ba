#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "core/util/units.hpp"

namespace benchgate {

/// Seconds since 1970 as "2026-01-31T12:00:00Z".
std::string timestamp(std::int64_t seconds);

/// The reverse, which also takes a fraction of a second, and an offset such as "+02:00".
std::optional<std::int64_t> parse_timestamp(const std::string& text);

std::int64_t milliseconds_now();

inline std::int64_t milliseconds_after(Seconds delay) {
  return milliseconds_now() + static_cast<std::int64_t>(1000 * delay.count());
}

}  // namespace benchgate
