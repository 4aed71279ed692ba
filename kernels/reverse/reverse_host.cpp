#include <algorithm>

#include "kernels/reverse/reverse.hpp"

namespace benchgate::kernels {

void reverse(Host, const float* in, float* out, Axis axis) {
  for (std::size_t o = 0; o < axis.outer; ++o) {
    const float* from = in + axis.offset(0, 0, o);
    float* to = out + axis.offset(0, 0, o);
    if (axis.inner == 1) {
      std::reverse_copy(from, from + axis.length, to);
      continue;
    }
    for (std::size_t k = 0; k < axis.length; ++k) {
      std::copy_n(from + (axis.length - 1 - k) * axis.inner, axis.inner, to + k * axis.inner);
    }
  }
}

void reverse_in_place(Host, float* data, Axis axis) {
  for (std::size_t o = 0; o < axis.outer; ++o) {
    float* slab = data + axis.offset(0, 0, o);
    if (axis.inner == 1) {
      std::reverse(slab, slab + axis.length);
      continue;
    }
    for (std::size_t k = 0; k < axis.length / 2; ++k) {
      float* row = slab + k * axis.inner;
      std::swap_ranges(row, row + axis.inner, slab + (axis.length - 1 - k) * axis.inner);
    }
  }
}

}  // namespace benchgate::kernels
