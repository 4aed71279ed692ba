#pragma once

#include <optional>
#include <string>

#include "core/model/result.hpp"

namespace benchgate {

/// What a column's title says about the figures under it.
struct Heading {
  /// From "time (ms)", "latency_us" or a bare "GB/s".
  std::string unit;
  /// From the unit, or else from a word such as "latency" or "throughput".
  std::optional<Better> better;
  /// The two disagree, as in "Bandwidth (GB)", so neither is believed.
  bool is_contradictory = false;
};

Heading read_heading(const std::string& title);

}  // namespace benchgate
