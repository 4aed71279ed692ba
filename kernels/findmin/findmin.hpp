#pragma once

#include "kernels/common/axis.hpp"

namespace benchgate::kernels {

struct Minimum {
  float value;
  std::size_t position;  ///< Along the axis, from 0.
};

/// The first smallest element of every line. As in Julia, NaN is smaller than any number. An empty line
/// gives infinity, at position SIZE_MAX.
void find_min(Host, const float* in, Minimum* out, Axis axis);
void find_min(Gpu, const float* in, Minimum* out, Axis axis);

}  // namespace benchgate::kernels
