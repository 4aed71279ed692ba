#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>

#include "core/util/enum_names.hpp"

namespace benchgate {

enum class Better { lower, higher };
constexpr auto names_of(Better /*tag*/) {
  return std::to_array<std::string_view>({"lower", "higher"});
}

/// What a number measures.
enum class MetricKind { time, rate, size, count, other };
constexpr auto names_of(MetricKind /*tag*/) {
  return std::to_array<std::string_view>({"time", "rate", "size", "count", "other"});
}

/// What a benchmark's values mean. A unit is parsed once, here, and other code asks for the kind. The
/// metric's name is part of the BenchmarkId.
class Metric {
 public:
  /// Nanoseconds, to which the readers convert every time.
  Metric() = default;
  /// The kind comes from the unit, and so does the direction unless it is given.
  explicit Metric(std::string unit, std::optional<Better> direction = std::nullopt);
  /// For a reader that knows more than the unit shows.
  Metric(std::string unit, MetricKind kind, Better direction)
      : better(direction), unit_(std::move(unit)), kind_(kind) {}

  const std::string& unit() const { return unit_; }
  MetricKind kind() const { return kind_; }
  bool is_time() const { return kind_ == MetricKind::time; }

  /// A clock goes into every time and every rate, so they are never exact, however often they repeat.
  bool can_be_exact() const { return kind_ != MetricKind::time && kind_ != MetricKind::rate; }

  /// Turns the logarithm of current ÷ previous into one for which more is worse, and back.
  double towards_worse(double change) const { return better == Better::lower ? change : -change; }

  Better better = Better::lower;

 private:
  std::string unit_ = "ns";
  MetricKind kind_ = MetricKind::time;
};

/// The direction that a unit shows, if any: times, sizes and counts should fall, and rates should rise.
std::optional<Better> direction_of(std::string_view unit);

}  // namespace benchgate
