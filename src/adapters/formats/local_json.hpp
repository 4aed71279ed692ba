#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace benchgate {

/// Mends JSON whose writer let a locale put decimal commas or thousands marks into its numbers, as Google
/// Benchmark and printf do. It moves one document out of `rest`, which is the end of `whole`, and returns it
/// with plain numbers. If no number needs that, it leaves `rest` alone, and returns nothing.
/// Throws InputError if a number could be read in two ways.
std::optional<std::string> take_local_json(std::string_view whole, std::string_view& rest);

}  // namespace benchgate
