#include <cmath>
#include <cstdint>

#include "kernels/findmin/findmin.hpp"

namespace benchgate::kernels {

void find_min(Host, const float* in, Minimum* out, Axis axis) {
  for (std::size_t line = 0; line < axis.lines(); ++line) {
    Minimum best{INFINITY, SIZE_MAX};
    const float* first = in + axis.offset(line % axis.inner, 0, line / axis.inner);
    for (std::size_t k = 0; k < axis.length && !std::isnan(best.value); ++k) {
      const float value = first[k * axis.inner];
      if (k == 0 || value < best.value || std::isnan(value)) best = {value, k};
    }
    out[line] = best;
  }
}

}  // namespace benchgate::kernels
