#include <cmath>
#include <cstdint>

#include "kernels/findmin/findmin.hpp"
#include "kernels/reduce/reduce.cuh"

namespace benchgate::kernels {

struct FirstSmallest {
  using Result = Minimum;

  __device__ static Minimum identity() { return {INFINITY, SIZE_MAX}; }
  __device__ static Minimum lift(float element, std::size_t position) { return {element, position}; }

  __device__ Minimum operator()(Minimum a, Minimum b) const {
    if (precedes(a.value, b.value)) return a;
    if (precedes(b.value, a.value)) return b;
    return a.position < b.position ? a : b;
  }

  __device__ static bool precedes(float a, float b) { return a < b || (isnan(a) && !isnan(b)); }
};

void find_min(Gpu, const float* in, Minimum* out, Axis axis) {
  reduce_lines<FirstSmallest>(in, out, axis);
}

}  // namespace benchgate::kernels
