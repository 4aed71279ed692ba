#include <cstdint>

#include "kernels/reduce/reduce.cuh"
#include "kernels/reduce/reduce.hpp"

namespace benchgate::kernels {

template <class T>
struct SumIncremented : Sum<T> {
  __device__ static T lift(T element, std::size_t /*position*/) { return element + 1; }
};

template <class T>
void sum(Gpu, const T* in, T* out, Axis axis) {
  reduce_lines<Sum<T>>(in, out, axis);
}

template <class T>
void sum_incremented(Gpu, const T* in, T* out, Axis axis) {
  reduce_lines<SumIncremented<T>>(in, out, axis);
}

template void sum(Gpu, const float*, float*, Axis);
template void sum(Gpu, const std::int64_t*, std::int64_t*, Axis);
template void sum_incremented(Gpu, const float*, float*, Axis);
template void sum_incremented(Gpu, const std::int64_t*, std::int64_t*, Axis);

}  // namespace benchgate::kernels
