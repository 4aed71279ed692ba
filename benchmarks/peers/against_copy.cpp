#include "benchmarks/peers/race.hpp"
#include "benchmarks/suite/inputs.hpp"
#include "kernels/broadcast/broadcast.hpp"
#include "kernels/indexing/indexing.hpp"
#include "kernels/permute/permute.hpp"
#include "kernels/reverse/reverse.hpp"

namespace benchgate::peers {

std::vector<Result> race_against_copy() {
  using kernels::on_device;
  constexpr std::size_t side = 16384;
  constexpr std::size_t size = side * side;
  static_assert(size * sizeof(float) == input_bytes);
  const Buffer<float> input = suite::random_input<float>(size);
  Buffer<float> output(size);
  Buffer<int> out_of_bounds(1);
  const float* in = input.data();
  float* out = output.data();

  // Bandwidths are compared, and a copy passes over the array twice: to read it and to write it.
  std::vector<Result> results;
  const auto add = [&](const char* name, double passes, const Timer::Operation& ours) {
    const Times times = race(ours, [&] { copy_bytes(in, out, input_bytes); });
    results.push_back({name, "copy", times, passes / 2 * times.peer / times.ours, 0.85});
  };
  add("broadcast", 1, [&] { kernels::broadcast(on_device, 1.5F, out, size); });
  add("reverse", 2, [&] { kernels::reverse(on_device, in, out, kernels::flat(size)); });
  add("reverse in place", 2, [&] { kernels::reverse_in_place(on_device, out, kernels::flat(size)); });
  add("indexing", 2, [&] { kernels::copy_indexed(on_device, in, out, size); });
  add("checked indexing", 2,
      [&] { kernels::copy_checked(on_device, {in, size}, {out, size}, size, out_of_bounds.data()); });
  add("permutedims, 2-D", 2,
      [&] { kernels::permute(on_device, in, out, {{side, side, 1, 1}, {1, 0, 2, 3}}); });
  return results;
}

}  // namespace benchgate::peers
