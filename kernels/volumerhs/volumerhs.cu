#include "kernels/common/grid.cuh"
#include "kernels/volumerhs/volumerhs.hpp"

namespace benchgate::kernels {

using euler::fields;
using euler::nodes;
using euler::side;

/// A block for each element, and a thread for each node, so that a field is read in one coalesced sweep.
__global__ void __launch_bounds__(nodes) volume_rhs_kernel(VolumeInputs in, float* __restrict__ rhs) {
  __shared__ float derivative[side * side];
  __shared__ float along[3][fields][nodes];  // The weighted flux along each direction of the element.
  const auto node = static_cast<int>(threadIdx.x);
  const std::size_t element = blockIdx.x;
  const auto geometry = [&](int field) {
    return in.geometry[(element * euler::geometry_fields + field) * nodes + node];
  };
  const auto offset = [&](int field) { return (element * fields + field) * nodes + node; };

  if (node < side * side) derivative[node] = in.derivative[node];
  float state[fields];
  float result[fields];
  for (int field = 0; field < fields; ++field) {
    state[field] = in.state[offset(field)];
    result[field] = rhs[offset(field)];
  }
  const float* momentum = state + euler::momentum;
  const float inverse_mass = geometry(euler::inverse_mass);
  const float mass = geometry(euler::mass);
  const float volume = 1 / state[euler::density];
  const float kinetic =
      (momentum[0] * momentum[0] + momentum[1] * momentum[1] + momentum[2] * momentum[2]) * volume / 2;
  const float weight = state[euler::density] * euler::gravity;
  const float pressure =
      (euler::heat_capacity_ratio - 1) * (state[euler::energy] - kinetic - weight * geometry(euler::z));

#pragma unroll
  for (int d = 0; d < 3; ++d) {
    float normal[3];
    for (int c = 0; c < 3; ++c) normal[c] = mass * geometry(euler::metric + 3 * c + d);
    const float flow = normal[0] * momentum[0] + normal[1] * momentum[1] + normal[2] * momentum[2];
    along[d][euler::density][node] = flow;
    for (int c = 0; c < 3; ++c) {
      along[d][euler::momentum + c][node] = flow * volume * momentum[c] + normal[c] * pressure;
    }
    along[d][euler::energy][node] = flow * volume * (state[euler::energy] + pressure);
  }
  __syncthreads();

  result[euler::momentum + 2] -= weight;
#pragma unroll
  for (int d = 0, stride = 1; d < 3; ++d, stride *= side) {
    const int i = node / stride % side;
#pragma unroll
    for (int n = 0; n < side; ++n) {
      const float slope = inverse_mass * derivative[n + side * i];
      for (int field = 0; field < fields; ++field)
        result[field] += slope * along[d][field][node + (n - i) * stride];
    }
  }
  for (int field = 0; field < fields; ++field) rhs[offset(field)] = result[field];
}

void volume_rhs(Gpu, VolumeInputs in, float* rhs) {
  launch(volume_rhs_kernel, in.elements, nodes, in, rhs);
}

}  // namespace benchgate::kernels
