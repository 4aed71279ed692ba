#include "kernels/permute/permute.hpp"

namespace benchgate::kernels {

void permute(Host, const float* in, float* out, const Permutation& permutation) {
  const Permutation::Sizes extents = permutation.extents();
  const Permutation::Sizes strides = permutation.input_strides();
  for (std::size_t l = 0; l < extents[3]; ++l) {
    for (std::size_t k = 0; k < extents[2]; ++k) {
      for (std::size_t j = 0; j < extents[1]; ++j) {
        const std::size_t line = j * strides[1] + k * strides[2] + l * strides[3];
        for (std::size_t i = 0; i < extents[0]; ++i) *out++ = in[line + i * strides[0]];
      }
    }
  }
}

}  // namespace benchgate::kernels
