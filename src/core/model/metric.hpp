#pragma once

#include <array>
#include <optional>
#include <string_view>

#include "core/util/enum_names.hpp"

namespace benchgate {

enum class Better { lower, higher };
constexpr auto names_of(Better /*tag*/) {
  return std::to_array<std::string_view>({"lower", "higher"});
}

/// The direction that a unit shows, if any: times and sizes should fall, rates should rise.
std::optional<Better> direction_of(std::string_view unit);

}  // namespace benchgate
