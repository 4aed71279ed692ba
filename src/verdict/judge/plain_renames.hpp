#pragma once

#include <span>
#include <string_view>
#include <utility>
#include <vector>

namespace benchgate {

/// The removed and the added names that plainly are one benchmark, as indices into the two lists. They pair
/// one to one, and keep every number, every `axis=value` and most of their words.
std::vector<std::pair<std::size_t, std::size_t>> plain_renames(std::span<const std::string_view> removed,
                                                               std::span<const std::string_view> added);

}  // namespace benchgate
