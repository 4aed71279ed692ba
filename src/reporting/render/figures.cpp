#include "reporting/render/figures.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/core.h>

#include "core/util/text.hpp"

namespace benchgate {
namespace {

std::string three_digits(double value) {
  const double size = std::abs(value);
  if (size >= 1e9 || size < 0.01) return fmt::format("{:.3g}", value);
  return fmt::format("{:.{}f}", value, size >= 99.95 ? 0 : size >= 9.995 ? 1 : size >= 0.9995 ? 2 : 3);
}

}  // namespace

std::string format_value(std::optional<double> value, const std::string& unit) {
  if (!value) return {};
  if (unit != "ns") {
    const bool is_count = *value == std::round(*value) && std::abs(*value) < 1e12;
    return std::string(trim((is_count ? fmt::format("{:.0f}", *value) : three_digits(*value)) + ' ' + unit));
  }
  double time = *value;
  for (const char* name : {"ns", "µs", "ms"}) {
    if (std::abs(time) < 999.5) return three_digits(time) + ' ' + name;
    time /= 1000;
  }
  return three_digits(time) + " s";
}

std::string format_bytes(double bytes) {
  for (const char* unit : {"B", "KiB", "MiB"}) {
    if (bytes < 1024) return format_value(bytes, unit);
    bytes /= 1024;
  }
  return format_value(bytes, "GiB");
}

std::string format_large_count(double count) {
  if (count < 1e6) return fmt::format("{:.0f}", count);
  return count < 999.5e6 ? three_digits(count / 1e6) + " million" : three_digits(count / 1e9) + " billion";
}

std::string format_extent(const std::array<std::uint32_t, 3>& extent) {
  const auto [x, y, z] = extent;
  return z > 1 ? fmt::format("{}×{}×{}", x, y, z) : y > 1 ? fmt::format("{}×{}", x, y) : std::to_string(x);
}

std::string format_ratio(double ratio) {
  return ratio >= 0.1 && ratio < 100 ? fmt::format("{:.2f}", ratio) : fmt::format("{:.3g}", ratio);
}

std::string format_interval(const Interval& interval) {
  if (interval.low < 0.1 || interval.high >= 100) {
    return format_ratio(interval.low) + "–" + format_ratio(interval.high);
  }
  constexpr double rounding_error = 1e-6;
  const double gap_to_one = std::max(interval.low - 1, 1 - interval.high);
  const int digits = gap_to_one > 0
                         ? int(std::clamp(std::ceil(-std::log10(gap_to_one) - rounding_error / 10), 2.0, 6.0))
                         : 2;
  const double scale = std::pow(10, digits);
  return fmt::format("{0:.{2}f}–{1:.{2}f}", std::floor(interval.low * scale + rounding_error) / scale,
                     std::ceil(interval.high * scale - rounding_error) / scale, digits);
}

std::string display_name(const BenchmarkId& id, bool with_suite) {
  const std::string name = with_suite && !id.suite.empty() ? id.suite + ": " + id.name : id.name;
  return id.metric == "time" || id.metric == "value" ? name : fmt::format("{} ({})", name, id.metric);
}

std::string toml_string(std::string_view text) {
  return fmt::format(R"("{}")", replace_all(replace_all(printable(text), "\\", "\\\\"), "\"", "\\\""));
}

}  // namespace benchgate
