#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <stdexcept>

#include "kernels/common/target.hpp"

namespace benchgate::kernels {

/// A reordering of the axes of a column-major array. A lower rank is padded with extents of 1.
class Permutation {
 public:
  static constexpr int rank = 4;
  using Sizes = std::array<std::size_t, rank>;
  using Order = std::array<int, rank>;

  /// Axis d of the output is axis order[d] of the input, counted from 0.
  Permutation(Sizes input_extents, Order order) {
    const Order axes{0, 1, 2, 3};
    if (!std::is_permutation(order.begin(), order.end(), axes.begin())) {
      throw std::invalid_argument("a permutation must name each of the axes 0 to 3 once");
    }
    Sizes strides{};
    for (int d = 0; d < rank; ++d) {
      strides[d] = size_;
      size_ *= input_extents[d];
    }
    for (int d = 0; d < rank; ++d) {
      extents_[d] = input_extents[order[d]];
      input_strides_[d] = strides[order[d]];
      if (order[d] == 0) contiguous_axis_ = d;
    }
  }

  std::size_t size() const { return size_; }

  // These are by axis of the output.
  const Sizes& extents() const { return extents_; }
  const Sizes& input_strides() const { return input_strides_; }
  int contiguous_axis() const { return contiguous_axis_; }  ///< The one that is first in the input.

 private:
  std::size_t size_ = 1;
  Sizes extents_{};
  Sizes input_strides_{};
  int contiguous_axis_ = 0;
};

/// `in` and `out` must not overlap.
void permute(Host, const float* in, float* out, const Permutation& permutation);
void permute(Gpu, const float* in, float* out, const Permutation& permutation);

}  // namespace benchgate::kernels
