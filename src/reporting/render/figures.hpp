#pragma once

#include <optional>
#include <string>

#include "core/model/report.hpp"

namespace benchgate {

/// Three significant digits, in the multiple of the unit that suits it: "47.9 µs", "1 GiB" or "2.10 TB/s".
/// Empty for no value.
std::string format_value(std::optional<double> value, const Metric& metric);

/// A whole number as it is, and any other with three significant digits.
std::string format_number(double value);

std::string format_time(double nanoseconds);

/// "512 B", "35 KiB" or "1.50 MiB".
std::string format_bytes(double bytes);

/// "640", "64000" or "160 million".
std::string format_large_count(double count);

/// A grid or a block, without the dimensions at its end that are 1: "256" or "32×8".
std::string format_extent(const std::array<std::uint32_t, 3>& extent);

std::string format_ratio(double ratio);

/// Rounded outwards, and never so that it seems to include 1 when it does not.
std::string format_interval(const Interval& interval);

/// The name, with the metric when it is an unusual one, and the suite if asked.
std::string display_name(const BenchmarkId& id, bool with_suite);

/// Whether items, which have an `id`, come from more than one suite.
template <typename Items>
bool spans_suites(const Items& items) {
  for (const auto& item : items) {
    if (item.id.suite != items.front().id.suite) return true;
  }
  return false;
}

std::string toml_string(std::string_view text);

}  // namespace benchgate
