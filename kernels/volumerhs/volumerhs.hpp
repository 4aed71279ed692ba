#pragma once

// The volume term of a discontinuous-Galerkin discretisation of the Euler equations with gravity.

#include <cstddef>

#include "kernels/common/target.hpp"

namespace benchgate::kernels {

namespace euler {

inline constexpr int side = 5;  ///< Nodes along each of an element's three directions.
inline constexpr int nodes = side * side * side;

inline constexpr float heat_capacity_ratio = 1.4F;
inline constexpr float gravity = 9.81F;

/// The fields of the state. Momentum takes three: x, y and z.
enum Field { density, momentum, energy = momentum + 3, fields };

/// The fields of the geometry. Field metric + 3 * c + d is the derivative of the element's own coordinate d
/// by the coordinate c of space. Mass is the Jacobian times the node's weight.
enum GeometryField { metric, mass = metric + 9, inverse_mass, x, y, z, geometry_fields };

}  // namespace euler

/// The arrays are column-major: side x side x side x fields x elements.
struct VolumeInputs {
  const float* state;
  const float* geometry;
  const float* derivative;  ///< side x side: at n + side * i, the slope of basis function i at node n.
  std::size_t elements;
};

/// Adds the term to `rhs`, which has the shape of the state.
void volume_rhs(Host, VolumeInputs in, float* rhs);
void volume_rhs(Gpu, VolumeInputs in, float* rhs);

}  // namespace benchgate::kernels
