#pragma once

#include <chrono>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace benchgate {

using Seconds = std::chrono::duration<double>;

/// How many nanoseconds one of `unit` is, if it is a time: `us`, `ms/op`, `ns/iter`, `seconds`.
std::optional<double> nanoseconds_per(std::string_view unit);

/// How many bytes one of `unit` is, if it is a size in lower case: `b`, `bytes`, `mb`, `gib`.
std::optional<double> bytes_per(std::string_view unit);

/// "MB/s" as {"mb", "s"}.
struct UnitParts {
  std::string amount;
  std::string per;
};

UnitParts parts_of(std::string_view unit);

/// What to multiply a value in `from` by to express it in `to`, if they measure the same thing.
std::optional<double> conversion_factor(std::string_view from, std::string_view to);

/// "5%" as 0.05. Throws InputError.
double parse_percentage(std::string_view text);

/// "90s", "10m" or "1.5h". Throws InputError.
Seconds parse_duration(std::string_view text);

/// "50 GB" or "512MiB", in bytes. Throws InputError.
std::uint64_t parse_size(std::string_view text);

/// 0.02 as "2%", 0.034 as "3.4%".
std::string format_percentage(double fraction);

/// "40 s", "3 min 5 s".
std::string format_duration(Seconds duration);

}  // namespace benchgate
