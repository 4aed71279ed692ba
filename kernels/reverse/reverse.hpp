#pragma once

#include "kernels/common/axis.hpp"

namespace benchgate::kernels {

/// Reverses every line along the axis. `in` and `out` must not overlap.
void reverse(Host, const float* in, float* out, Axis axis);
void reverse(Gpu, const float* in, float* out, Axis axis);

void reverse_in_place(Host, float* data, Axis axis);
void reverse_in_place(Gpu, float* data, Axis axis);

}  // namespace benchgate::kernels
