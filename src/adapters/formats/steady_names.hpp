#pragma once

#include <span>
#include <string>
#include <string_view>

#include "core/model/result.hpp"

// A name must be the same on both sides and in every process, whatever a harness put into it.

namespace benchgate {

/// Stands for the digits of an address. A driver that selects by name lets it match any text.
inline constexpr std::string_view address_mark = "…";

/// "<Solver object at 0x7f3a5c2e1d90>" becomes "<Solver object at 0x…>". Sizes and masks stay.
std::string without_addresses(std::string_view text);

/// Takes addresses and the checkout's paths out of names, aliases and axes, and shortens those beyond the
/// limit. Benchmarks that then share a name are numbered in order. `own_name` loses only the addresses, so
/// that the harness still knows it.
void make_names_steady(std::span<Result> results, std::span<const std::string> checkout_paths);

}  // namespace benchgate
