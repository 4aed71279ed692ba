#pragma once

#include <cstddef>

#include "kernels/common/target.hpp"

namespace benchgate::kernels {

/// A copy in rising order, by the vendor's radix sort on a GPU. `in` must hold no NaN, and not overlap `out`.
void sort(Host, const float* in, float* out, std::size_t size);
void sort(Gpu, const float* in, float* out, std::size_t size);

}  // namespace benchgate::kernels
