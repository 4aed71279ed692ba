#include <algorithm>

#include "kernels/sort/sort.hpp"

namespace benchgate::kernels {

void sort(Host, const float* in, float* out, std::size_t size) {
  std::sort(out, std::copy_n(in, size, out));
}

}  // namespace benchgate::kernels
