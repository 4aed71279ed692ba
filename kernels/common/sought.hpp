#pragma once

#include <cstdint>

#include "kernels/common/target.hpp"

namespace benchgate::kernels {

/// What the searches look for: a true boolean, or an odd integer.
HOST_DEVICE constexpr bool is_sought(std::uint8_t boolean) {
  return boolean != 0;
}

HOST_DEVICE constexpr bool is_sought(std::int64_t integer) {
  return (integer & 1) != 0;
}

}  // namespace benchgate::kernels
