#include "kernels/byval/byval.hpp"

namespace benchgate::kernels {

void add(Host, Addition addition, std::size_t size) {
  for (std::size_t i = 0; i < size; ++i) addition.out[i] = addition.a[i] + addition.b[i];
}

void add_slices(Host, const Addition* additions, int slices, std::size_t size) {
  for (int slice = 0; slice < slices; ++slice) add(on_host, additions[slice], size);
}

}  // namespace benchgate::kernels
