#pragma once

#include <array>

#include "core/util/enum_names.hpp"

namespace benchgate {

enum class Side { previous, current };
constexpr auto names_of(Side /*tag*/) {
  return std::to_array<std::string_view>({"previous", "current"});
}
inline constexpr std::array both_sides{Side::previous, Side::current};

/// One of something for each side of a comparison.
template <typename T>
struct Sides {
  T previous{};
  T current{};

  T& operator[](Side side) { return side == Side::previous ? previous : current; }
  const T& operator[](Side side) const { return side == Side::previous ? previous : current; }

  bool operator==(const Sides&) const = default;
};

}  // namespace benchgate
