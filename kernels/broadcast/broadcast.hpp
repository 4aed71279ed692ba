#pragma once

#include <cstddef>

#include "kernels/common/target.hpp"

namespace benchgate::kernels {

/// Sets every element to `value`.
void broadcast(Host, float value, float* out, std::size_t size);
void broadcast(Gpu, float value, float* out, std::size_t size);

}  // namespace benchgate::kernels
