#pragma once

// Additions of arrays, to show what it costs to pass a kernel many arrays by value and pick among them.

#include <cstddef>

#include "kernels/common/target.hpp"

namespace benchgate::kernels {

/// out = a + b
struct Addition {
  const float* a;
  const float* b;
  float* out;
};

void add(Host, Addition addition, std::size_t size);
void add(Gpu, Addition addition, std::size_t size);

inline constexpr int most_slices = 3;

/// Does `slices` additions in one launch. A GPU takes 1 to most_slices, or throws std::invalid_argument.
void add_slices(Host, const Addition* additions, int slices, std::size_t size);
void add_slices(Gpu, const Addition* additions, int slices, std::size_t size);

}  // namespace benchgate::kernels
