#include <type_traits>

#include "benchmarks/suite/family.hpp"
#include "benchmarks/suite/inputs.hpp"
#include "kernels/byval/byval.hpp"
#include "kernels/volumerhs/volumerhs.hpp"

namespace benchgate::suite {
namespace {

constexpr std::size_t byval_size = std::size_t{3072} * 1536;

/// Times `kernel(additions)` on `slices` additions of separate matrices.
template <class Kernel>
void time_additions(Timer& timer, int slices, Kernel kernel) {
  std::vector<Buffer<float>> matrices;
  std::vector<kernels::Addition> additions;
  for (int slice = 0; slice < slices; ++slice) {
    const float* a = matrices.emplace_back(random_input<float>(byval_size)).data();
    const float* b = matrices.emplace_back(random_input<float>(byval_size)).data();
    additions.push_back({a, b, matrices.emplace_back(byval_size).data()});
  }
  timer.set_bytes(matrices.size() * matrices.front().bytes());
  timer.on_device([&] { kernel(additions.data()); });
}

void time_volume_rhs(Timer& timer) {
  namespace euler = kernels::euler;
  // At full size, one repetition would keep a CPU busy for ten seconds.
  constexpr std::size_t elements = std::is_same_v<decltype(on_device), const kernels::Host> ? 240 : 240'000;
  constexpr std::size_t nodes = elements * euler::nodes;
  const kernels::UnitInterval above_zero{1};  // The density is a divisor.
  const Buffer<float> state = random_buffer(above_zero, nodes * euler::fields);
  const Buffer<float> geometry = random_input<float>(nodes * euler::geometry_fields);
  const Buffer<float> derivative = random_input<float>(std::size_t{euler::side} * euler::side);
  Buffer<float> rhs = random_input<float>(state.size());

  constexpr std::size_t geometry_fields_read = euler::geometry_fields - 2;  // Not x and y.
  timer.set_bytes(state.bytes() + 2 * rhs.bytes() + nodes * geometry_fields_read * sizeof(float));
  timer.on_device([&] {
    kernels::volume_rhs(on_device, {state.data(), geometry.data(), derivative.data(), elements}, rhs.data());
  });
}

}  // namespace

const Family integration_family(default_suite, [] {
  add_benchmark("integration/byval/reference", [](Timer& timer) {
    time_additions(timer, 1, [](const auto* additions) { kernels::add(on_device, *additions, byval_size); });
  });
  for (int slices = 1; slices <= kernels::most_slices; ++slices) {
    add_benchmark("integration/byval/slices=" + std::to_string(slices), [slices](Timer& timer) {
      time_additions(timer, slices, [&](const auto* additions) {
        kernels::add_slices(on_device, additions, slices, byval_size);
      });
    });
  }
  add_benchmark("integration/volumerhs", time_volume_rhs);
});

}  // namespace benchgate::suite
