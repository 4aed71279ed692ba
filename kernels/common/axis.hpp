#pragma once

#include <cstddef>

#include "kernels/common/target.hpp"

namespace benchgate::kernels {

/// One axis of a column-major array of any rank, with the axes before and after it merged. The array is a
/// set of lines along the axis, and element k of line (i, o) is at i + inner * (k + length * o).
struct Axis {
  std::size_t inner = 1;
  std::size_t length = 0;
  std::size_t outer = 1;

  HOST_DEVICE constexpr std::size_t lines() const { return inner * outer; }
  HOST_DEVICE constexpr std::size_t size() const { return lines() * length; }
  HOST_DEVICE constexpr std::size_t offset(std::size_t i, std::size_t k, std::size_t o) const {
    return i + inner * (k + length * o);
  }
};

/// The only axis of a vector.
constexpr Axis flat(std::size_t size) {
  return {1, size, 1};
}

}  // namespace benchgate::kernels
