#include "core/util/units.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include <fmt/core.h>

#include "core/util/error.hpp"
#include "core/util/text.hpp"

namespace benchgate {
namespace {

using Scale = std::pair<std::string_view, double>;

constexpr auto time_scales = std::to_array<Scale>({
    {"ps", 1e-3},
    {"ns", 1},
    {"nsec", 1},
    {"nanosecond", 1},
    {"us", 1e3},
    {"\u00B5s", 1e3},
    {"\u03BCs", 1e3},
    {"usec", 1e3},
    {"microsecond", 1e3},
    {"ms", 1e6},
    {"msec", 1e6},
    {"millisecond", 1e6},
    {"s", 1e9},
    {"sec", 1e9},
    {"second", 1e9},
    {"min", 60e9},
    {"minute", 60e9},
});

constexpr auto size_scales = std::to_array<Scale>({
    {"b", 1},
    {"byte", 1},
    {"kb", 1e3},
    {"mb", 1e6},
    {"gb", 1e9},
    {"tb", 1e12},
    {"kib", 0x1p10},
    {"mib", 0x1p20},
    {"gib", 0x1p30},
    {"tib", 0x1p40},
});

constexpr auto flop_scales = std::to_array<Scale>({
    {"flop", 1},
    {"kflop", 1e3},
    {"mflop", 1e6},
    {"gflop", 1e9},
    {"tflop", 1e12},
    {"pflop", 1e15},
});

std::optional<double> scale_of(std::span<const Scale> scales, std::string_view word) {
  for (const auto& [name, scale] : scales) {
    const bool plural = name.size() > 2 && word.ends_with('s') && word.substr(0, word.size() - 1) == name;
    if (word == name || plural) return scale;
  }
  return std::nullopt;
}

/// A number above zero and its unit, scaled.
std::optional<double> parse_scaled(std::string_view text, std::span<const Scale> scales, double most) {
  text = trim(text);
  const auto digits = std::min(text.find_first_not_of("0123456789."), text.size());
  const auto number = parse_number(text.substr(0, digits));
  const auto scale = scale_of(scales, trim(text.substr(digits)));
  return number && scale && *number > 0 && *number * *scale <= most ? std::optional(*number * *scale)
                                                                    : std::nullopt;
}

}  // namespace

UnitParts parts_of(std::string_view unit) {
  if (unit.ends_with('.')) unit.remove_suffix(1);
  auto parts = split(replace_all(replace_all(lower_case(unit), " per ", "/"), "_per_", "/"), '/');
  parts.resize(2);
  return {std::string(trim(parts[0])), std::string(trim(parts[1]))};
}

std::optional<double> nanoseconds_per(std::string_view unit) {
  if (unit == "ns") return 1;
  const auto [amount, per] = parts_of(unit);
  const bool per_call = per.empty() || per == "op" || per == "iter" || per == "iteration" || per == "call";
  return per_call ? scale_of(time_scales, amount) : std::nullopt;
}

std::optional<double> bytes_per(std::string_view unit) {
  return scale_of(size_scales, unit);
}

std::optional<double> conversion_factor(std::string_view from, std::string_view to) {
  if (from == to) return 1;
  if (nanoseconds_per(from) && nanoseconds_per(to)) return *nanoseconds_per(from) / *nanoseconds_per(to);
  // A small b may be a bit, so it is never converted.
  if (from.substr(0, from.find('/')).ends_with('b') || to.substr(0, to.find('/')).ends_with('b')) return {};
  const auto ratio = [](const std::string& a, const std::string& b) -> std::optional<double> {
    if (a == b) return 1;
    for (const auto scales : std::to_array<std::span<const Scale>>({time_scales, size_scales, flop_scales})) {
      if (scale_of(scales, a) && scale_of(scales, b)) return *scale_of(scales, a) / *scale_of(scales, b);
    }
    return std::nullopt;
  };
  const auto amount = ratio(parts_of(from).amount, parts_of(to).amount);
  const auto per = ratio(parts_of(from).per, parts_of(to).per);
  return amount && per ? std::optional(*amount / *per) : std::nullopt;
}

double parse_percentage(std::string_view text) {
  text = trim(text);
  const auto number =
      text.ends_with('%') ? parse_number(trim(text.substr(0, text.size() - 1))) : std::nullopt;
  if (!number || *number < 0) {
    throw InputError(
        fmt::format(R"("{}" is not a percentage; write it like "5%" or "2.5%")", printable(text)));
  }
  return *number / 100;
}

Seconds parse_duration(std::string_view text) {
  constexpr auto scales =
      std::to_array<Scale>({{"ms", 1e-3}, {"s", 1}, {"m", 60}, {"min", 60}, {"h", 3600}, {"d", 86'400}});
  constexpr double longest = 3650 * 24 * 3600.0;
  const auto seconds = parse_scaled(text, scales, longest);
  if (!seconds) {
    throw InputError(
        fmt::format(R"("{}" is not a duration; write it like "90s", "10m" or "1.5h")", printable(text)));
  }
  return Seconds(*seconds);
}

std::uint64_t parse_size(std::string_view text) {
  const auto bytes = parse_scaled(lower_case(text), size_scales, 1e18);
  if (!bytes)
    throw InputError(
        fmt::format(R"("{}" is not a size; write it like "500 MB" or "50 GB")", printable(text)));
  return static_cast<std::uint64_t>(*bytes);
}

std::string format_percentage(double fraction) {
  const double percent = 100 * fraction;
  return std::abs(percent) < 9.95 ? fmt::format("{:.2g}%", std::round(percent * 100) / 100 + 0.0)
                                  : fmt::format("{:.0f}%", percent);
}

std::string format_duration(Seconds duration) {
  if (duration.count() < 9.5) return fmt::format("{:.2g} s", duration.count());
  const auto seconds = std::llround(duration.count());
  if (seconds < 60) return fmt::format("{} s", seconds);
  if (seconds % 60 == 0) return fmt::format("{} min", seconds / 60);
  return fmt::format("{} min {} s", seconds / 60, seconds % 60);
}

}  // namespace benchgate
