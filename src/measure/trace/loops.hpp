#pragma once

#include <functional>
#include <optional>
#include <span>

#include "measure/trace/trace.hpp"

namespace benchgate::trace {

/// A stretch of a timeline in which the same operations repeat.
struct Loop {
  std::size_t begin = 0;
  std::size_t period = 1;
  std::size_t repeats = 0;

  std::size_t length() const { return period * repeats; }
};

/// The last loop that holds an event which `is_wanted`, and repeats at least `fewest_repeats` times. Of loops
/// that lie within each other, it is the outer one.
std::optional<Loop> last_loop(std::span<const Event> events,
                              const std::function<bool(const Event&)>& is_wanted, std::size_t fewest_repeats);

}  // namespace benchgate::trace
