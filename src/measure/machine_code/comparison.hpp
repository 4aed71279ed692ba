#pragma once

#include <vector>

#include "core/util/limits.hpp"
#include "measure/machine_code/kernel.hpp"

namespace benchgate::machine_code {

/// What is left of the room that one report has for machine code.
struct Room {
  std::size_t diff_bytes = 16 * limits::mebibyte;
  std::size_t list_bytes = 16 * limits::mebibyte;
};

/// Pairs the kernels of two builds, and compares each pair. Of the result, only `counts` and `kernels` are
/// set.
CodeDiff compare_kernels(const Sides<std::vector<const Kernel*>>& kernels, Room& room);

}  // namespace benchgate::machine_code
