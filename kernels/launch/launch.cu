#include "kernels/common/grid.cuh"
#include "kernels/launch/launch.hpp"

namespace benchgate::kernels {

__global__ void empty_kernel() {}

void launch_empty(Gpu) {
  launch(empty_kernel, 1, 1);
}

}  // namespace benchgate::kernels
