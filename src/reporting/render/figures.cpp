#include "reporting/render/figures.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/core.h>

#include "core/util/text.hpp"
#include "core/util/units.hpp"

namespace benchgate {
namespace {

std::string three_digits(double value) {
  const double size = std::abs(value);
  if (size >= 1e9 || size < 0.01) return fmt::format("{:.3g}", value);
  return fmt::format("{:.{}f}", value, size >= 99.95 ? 0 : size >= 9.995 ? 1 : size >= 0.9995 ? 2 : 3);
}

/// `value` is in the first of the `units`, each of which is `step` times the one before.
std::string in_largest_unit(double value, double step, std::initializer_list<const char*> units,
                            std::string (*format)(double)) {
  const auto* unit = units.begin();
  for (; std::abs(value) >= step - 0.5 && unit + 1 != units.end(); ++unit) value /= step;
  return format(value) + ' ' + *unit;
}

/// Empty unless the unit starts with bytes, as "MB" and "bytes/s" do.
std::string format_in_bytes(double value, const Metric& metric) {
  const std::string amount = metric.unit().substr(0, metric.unit().find('/'));
  const std::string per = metric.unit().substr(amount.size());
  const auto factor = parts_of(amount).per.empty() ? conversion_factor(amount, "B") : std::nullopt;
  if (!factor) return {};
  // The user's own prefix shows which they think in. Without one, memory is binary and bandwidth is decimal.
  const bool is_binary = *factor == 1 ? metric.kind() == MetricKind::size : std::fmod(*factor, 1000) != 0;
  return (is_binary
              ? format_bytes(value * *factor)
              : in_largest_unit(value * *factor, 1000, {"B", "kB", "MB", "GB", "TB", "PB"}, format_number)) +
         per;
}

}  // namespace

std::string format_value(std::optional<double> value, const Metric& metric) {
  if (!value) return {};
  if (const auto scale = nanoseconds_per(metric.unit())) return format_time(*value * *scale);
  if (std::string bytes = format_in_bytes(*value, metric); !bytes.empty()) return bytes;
  const std::string number = std::abs(*value) < 999'999.5
                                 ? format_number(*value)
                                 : in_largest_unit(*value / 1e6, 1000, {"M", "G", "T", "P"}, three_digits);
  return std::string(trim(number + ' ' + metric.unit()));
}

std::string format_number(double value) {
  return value == std::round(value) && std::abs(value) < 1e12 ? fmt::format("{:.0f}", value)
                                                              : three_digits(value);
}

std::string format_time(double nanoseconds) {
  return in_largest_unit(nanoseconds, 1000, {"ns", "µs", "ms", "s"}, three_digits);
}

std::string format_bytes(double bytes) {
  return in_largest_unit(bytes, 1024, {"B", "KiB", "MiB", "GiB", "TiB"}, format_number);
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
  if (id.metric == gpu_time_metric) return name + ", on the GPU";
  return id.metric == "time" || id.metric == "value" ? name : fmt::format("{} ({})", name, id.metric);
}

std::string toml_string(std::string_view text) {
  return fmt::format(R"("{}")", replace_all(replace_all(printable(text), "\\", "\\\\"), "\"", "\\\""));
}

}  // namespace benchgate
