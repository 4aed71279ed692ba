#pragma once

#include <cstddef>
#include <cstdint>

#include "kernels/common/target.hpp"

namespace benchgate::kernels {

inline constexpr std::size_t not_found = SIZE_MAX;

/// The position, from 0, of the first true std::uint8_t or odd std::int64_t element, or not_found. The search
/// stops early. On a GPU, `position` must be in device storage, since it is updated atomically.
template <class T>
void find_first(Host, const T* in, std::size_t size, std::size_t* position);
template <class T>
void find_first(Gpu, const T* in, std::size_t size, std::size_t* position);

}  // namespace benchgate::kernels
