#include "kernels/indexing/indexing.hpp"

namespace benchgate::kernels {

void copy_indexed(Host, const float* in, float* out, std::size_t count) {
  for (std::size_t i = 0; i < count; ++i) out[i] = in[i];
}

void copy_checked(Host, Span<const float> in, Span<float> out, std::size_t count, int* out_of_bounds) {
  for (std::size_t i = 0; i < count; ++i) {
    if (i < in.size && i < out.size) {
      out.data[i] = in.data[i];
    } else {
      *out_of_bounds = 1;
    }
  }
}

}  // namespace benchgate::kernels
