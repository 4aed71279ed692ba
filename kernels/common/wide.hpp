#pragma once

#include <type_traits>

namespace benchgate::kernels {

/// What the host adds up in. A running float sum stops growing at 2^24, which a reference must not.
template <class T>
using Wide = std::conditional_t<std::is_floating_point_v<T>, double, T>;

}  // namespace benchgate::kernels
