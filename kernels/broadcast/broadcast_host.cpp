#include <algorithm>

#include "kernels/broadcast/broadcast.hpp"

namespace benchgate::kernels {

void broadcast(Host, float value, float* out, std::size_t size) {
  std::fill_n(out, size, value);
}

}  // namespace benchgate::kernels
