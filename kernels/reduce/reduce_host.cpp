#include <cstdint>

#include "kernels/common/wide.hpp"
#include "kernels/reduce/reduce.hpp"

namespace benchgate::kernels {
namespace {

template <class T, class Map>
void sum_lines(const T* in, T* out, Axis axis, Map map) {
  for (std::size_t o = 0; o < axis.outer; ++o) {
    for (std::size_t i = 0; i < axis.inner; ++i) {
      Wide<T> total = 0;
      for (std::size_t k = 0; k < axis.length; ++k) total += map(in[axis.offset(i, k, o)]);
      *out++ = static_cast<T>(total);
    }
  }
}

}  // namespace

template <class T>
void sum(Host, const T* in, T* out, Axis axis) {
  sum_lines(in, out, axis, [](T x) { return x; });
}

template <class T>
void sum_incremented(Host, const T* in, T* out, Axis axis) {
  sum_lines(in, out, axis, [](T x) { return x + 1; });
}

template void sum(Host, const float*, float*, Axis);
template void sum(Host, const std::int64_t*, std::int64_t*, Axis);
template void sum_incremented(Host, const float*, float*, Axis);
template void sum_incremented(Host, const std::int64_t*, std::int64_t*, Axis);

}  // namespace benchgate::kernels
