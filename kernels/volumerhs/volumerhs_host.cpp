#include <array>

#include "kernels/volumerhs/volumerhs.hpp"

namespace benchgate::kernels {
namespace {

using euler::fields;
using euler::nodes;
using euler::side;

using Fields = std::array<double, fields>;

/// One element's fields.
struct Element {
  const float* data;
  double at(int node, int field) const { return data[node + nodes * field]; }
};

/// The flux of each field along the coordinate c of space.
Fields flux(Element state, Element geometry, int node, int c) {
  const double density = state.at(node, euler::density);
  const double energy = state.at(node, euler::energy);
  const double velocity = state.at(node, euler::momentum + c) / density;
  Fields result{};
  double kinetic = 0;
  for (int field = euler::momentum; field < euler::energy; ++field) {
    kinetic += state.at(node, field) * state.at(node, field) / (2 * density);
    result[field] = velocity * state.at(node, field);
  }
  const double potential = density * euler::gravity * geometry.at(node, euler::z);
  const double pressure = (euler::heat_capacity_ratio - 1.0) * (energy - kinetic - potential);
  result[euler::density] = velocity * density;
  result[euler::momentum + c] += pressure;
  result[euler::energy] = velocity * (energy + pressure);
  return result;
}

void add_element(Element state, Element geometry, const float* derivative, float* rhs) {
  std::array<std::array<Fields, 3>, nodes> along{};  // The weighted flux along each direction of the element.
  for (int node = 0; node < nodes; ++node) {
    for (int c = 0; c < 3; ++c) {
      const Fields in_space = flux(state, geometry, node, c);
      for (int d = 0; d < 3; ++d) {
        const double weight = geometry.at(node, euler::mass) * geometry.at(node, euler::metric + 3 * c + d);
        for (int field = 0; field < fields; ++field) along[node][d][field] += weight * in_space[field];
      }
    }
  }
  for (int node = 0; node < nodes; ++node) {
    Fields change{};
    for (int d = 0, stride = 1; d < 3; ++d, stride *= side) {
      const int i = node / stride % side;
      for (int n = 0; n < side; ++n) {
        const double weight = geometry.at(node, euler::inverse_mass) * derivative[n + side * i];
        const Fields& neighbour = along[node + (n - i) * stride][d];
        for (int field = 0; field < fields; ++field) change[field] += weight * neighbour[field];
      }
    }
    change[euler::momentum + 2] -= state.at(node, euler::density) * euler::gravity;
    for (int field = 0; field < fields; ++field)
      rhs[node + nodes * field] += static_cast<float>(change[field]);
  }
}

}  // namespace

void volume_rhs(Host, VolumeInputs in, float* rhs) {
  for (std::size_t e = 0; e < in.elements; ++e) {
    add_element({in.state + e * nodes * fields}, {in.geometry + e * nodes * euler::geometry_fields},
                in.derivative, rhs + e * nodes * fields);
  }
}

}  // namespace benchgate::kernels
