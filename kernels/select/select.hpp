#pragma once

// The outputs need room for every match. `count` gets their number, and on a GPU points into a Buffer too.

#include <cstddef>
#include <cstdint>

#include "kernels/common/target.hpp"

namespace benchgate::kernels {

/// The positions, from 0, of the true std::uint8_t or odd std::int64_t elements.
template <class T>
void find_all(Host, const T* in, std::size_t size, std::size_t* positions, std::size_t* count);
template <class T>
void find_all(Gpu, const T* in, std::size_t size, std::size_t* positions, std::size_t* count);

/// Logical indexing: the elements whose mask is true.
void select_masked(Host, const float* in, const std::uint8_t* mask, std::size_t size, float* out,
                   std::size_t* count);
void select_masked(Gpu, const float* in, const std::uint8_t* mask, std::size_t size, float* out,
                   std::size_t* count);

}  // namespace benchgate::kernels
