#pragma once

#include <cstdint>
#include <optional>
#include <string>

namespace benchgate {

/// Seconds since 1970 as "2026-01-31T12:00:00Z".
std::string timestamp(std::int64_t seconds);

/// The reverse, which also takes an offset such as "+02:00".
std::optional<std::int64_t> parse_timestamp(const std::string& text);

std::int64_t milliseconds_now();

}  // namespace benchgate
