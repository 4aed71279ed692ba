#pragma once

#include "kernels/common/axis.hpp"

namespace benchgate::kernels {

/// The inclusive prefix sum of every line, for float and std::int64_t. `out` may be `in`.
/// On a GPU, the rounding of a long float line can differ between runs.
template <class T>
void accumulate(Host, const T* in, T* out, Axis axis);
template <class T>
void accumulate(Gpu, const T* in, T* out, Axis axis);

}  // namespace benchgate::kernels
