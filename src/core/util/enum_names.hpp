#pragma once

#include <cstddef>
#include <optional>
#include <string_view>

// An enum that users see declares `names_of(Enum)`, which lists its spellings in the enum's order.

namespace benchgate {

template <typename Enum>
constexpr std::string_view name_of(Enum value) {
  return names_of(value)[static_cast<std::size_t>(value)];
}

template <typename Enum>
constexpr std::optional<Enum> enum_named(std::string_view name) {
  const auto names = names_of(Enum{});
  for (std::size_t i = 0; i < names.size(); ++i) {
    if (name == names[i]) return static_cast<Enum>(i);
  }
  return std::nullopt;
}

}  // namespace benchgate
