#pragma once

// A copy written as out[i] = in[i], to show what indexing and its bounds checks cost.

#include <cstddef>

#include "kernels/common/target.hpp"

namespace benchgate::kernels {

void copy_indexed(Host, const float* in, float* out, std::size_t count);
void copy_indexed(Gpu, const float* in, float* out, std::size_t count);

template <class T>
struct Span {
  T* data;
  std::size_t size;
};

/// An index outside either array is skipped, and sets `out_of_bounds` to 1. Otherwise that is left alone.
void copy_checked(Host, Span<const float> in, Span<float> out, std::size_t count, int* out_of_bounds);
void copy_checked(Gpu, Span<const float> in, Span<float> out, std::size_t count, int* out_of_bounds);

}  // namespace benchgate::kernels
