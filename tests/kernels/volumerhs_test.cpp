#include "kernels/volumerhs/volumerhs.hpp"

#include <array>

#include "tests/kernels/support.hpp"

namespace benchgate::kernels {
namespace {

struct Mesh {
  explicit Mesh(std::size_t elements)
      : elements(elements),
        state(elements * euler::nodes * euler::fields),
        geometry(elements * euler::nodes * euler::geometry_fields),
        derivative(std::size_t{euler::side} * euler::side),
        rhs(state.size()) {}

  Floats on_the_device() const {
    auto out = Poisoned<float>::around(rhs);
    volume_rhs(on_device, {Input(state).data(), Input(geometry).data(), Input(derivative).data(), elements},
               out.data());
    return out.written();
  }

  std::size_t elements;
  Floats state;
  Floats geometry;
  Floats derivative;
  Floats rhs;
};

void fill_field(Floats& element, int field, float value) {
  std::fill_n(element.begin() + std::ptrdiff_t{field} * euler::nodes, euler::nodes, value);
}

}  // namespace

using VolumeRhs = DeviceTest;

TEST_F(VolumeRhs, GivesTheFluxOfAUniformFlow) {
  // Density 2, velocity 3 along x, energy 19 at height 0: the pressure is 0.4 * (19 - 9) = 4.
  Mesh mesh(1);
  fill_field(mesh.state, euler::density, 2);
  fill_field(mesh.state, euler::momentum, 6);
  fill_field(mesh.state, euler::energy, 19);
  // Only the element's second direction varies with x, and only the basis functions with index 1 have a
  // slope.
  fill_field(mesh.geometry, euler::metric + 1, 1);
  fill_field(mesh.geometry, euler::mass, 4);
  fill_field(mesh.geometry, euler::inverse_mass, 0.25);
  mesh.derivative[3 + euler::side] = 1;
  std::fill(mesh.rhs.begin(), mesh.rhs.end(), 100);

  const std::array<float, euler::fields> flux{6, 6 * 3 + 4, 0, 0, 3 * (19 + 4)};
  const std::array<float, euler::fields> source{0, 0, 0, -2 * euler::gravity, 0};
  Floats expected;
  for (int field = 0; field < euler::fields; ++field) {
    for (int node = 0; node < euler::nodes; ++node) {
      expected.push_back(100 + source[field] + (node / euler::side % euler::side == 1 ? flux[field] : 0));
    }
  }
  EXPECT_TRUE(matches(mesh.on_the_device(), expected, 1e-6));
}

TEST_F(VolumeRhs, MatchesHost) {
  for (const std::size_t elements : {0, 1, 37}) {
    Mesh mesh(elements);
    for (Floats* array : {&mesh.state, &mesh.geometry, &mesh.derivative, &mesh.rhs}) {
      *array = random_values<float>(array->size());
    }
    for (float& value : mesh.state) value += 1;
    Floats expected = mesh.rhs;
    volume_rhs(on_host, {mesh.state.data(), mesh.geometry.data(), mesh.derivative.data(), elements},
               expected.data());
    // Terms near 10 cancel, so the error is not relative to the result.
    const Floats actual = mesh.on_the_device();
    for (std::size_t i = 0; i < expected.size(); ++i) ASSERT_NEAR(actual[i], expected[i], 1e-4) << i;
  }
}

}  // namespace benchgate::kernels
