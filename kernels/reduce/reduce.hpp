#pragma once

// For float and std::int64_t. `out` gets one element for each line, in the array's order.

#include "kernels/common/axis.hpp"

namespace benchgate::kernels {

template <class T>
void sum(Host, const T* in, T* out, Axis axis);
template <class T>
void sum(Gpu, const T* in, T* out, Axis axis);

/// The sum of x + 1: a map fused into the reduction.
template <class T>
void sum_incremented(Host, const T* in, T* out, Axis axis);
template <class T>
void sum_incremented(Gpu, const T* in, T* out, Axis axis);

}  // namespace benchgate::kernels
