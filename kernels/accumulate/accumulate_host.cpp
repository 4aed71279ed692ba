#include <cstdint>

#include "kernels/accumulate/accumulate.hpp"
#include "kernels/common/wide.hpp"

namespace benchgate::kernels {

template <class T>
void accumulate(Host, const T* in, T* out, Axis axis) {
  for (std::size_t o = 0; o < axis.outer; ++o) {
    for (std::size_t i = 0; i < axis.inner; ++i) {
      Wide<T> total = 0;
      for (std::size_t k = 0; k < axis.length; ++k) {
        total += in[axis.offset(i, k, o)];
        out[axis.offset(i, k, o)] = static_cast<T>(total);
      }
    }
  }
}

template void accumulate(Host, const float*, float*, Axis);
template void accumulate(Host, const std::int64_t*, std::int64_t*, Axis);

}  // namespace benchgate::kernels
