#include "kernels/reverse/reverse.hpp"

#include "benchmarks/suite/family.hpp"
#include "benchmarks/suite/inputs.hpp"

namespace benchgate::suite {
namespace {

void add_reverse(const ArrayGroup& group, const std::string& shape, Axis axis, Axis in_place_axis) {
  group.add("reverse/" + shape, [axis](Timer& timer, Storage storage) {
    time_out_of_place(timer, axis.size(), storage,
                      [&](const float* in, float* out) { kernels::reverse(on_device, in, out, axis); });
  });
  group.add("reverse/" + shape + "_inplace", [in_place_axis](Timer& timer, Storage storage) {
    Buffer<float> data = random_input<float>(in_place_axis.size(), storage);
    timer.set_bytes(2 * data.bytes());
    timer.on_device([&] { kernels::reverse_in_place(on_device, data.data(), in_place_axis); });
  });
}

}  // namespace

const ArrayFamily reverse_family([](const ArrayGroup& group) {
  add_reverse(group, "1d", matrix_flat, matrix_flat);
  add_reverse(group, "1dL", long_flat, long_flat);
  add_reverse(group, "2d", matrix_dims1, matrix_dims1);
  add_reverse(group, "2dL", long_dims1, long_dims2);  // The axes differ in AMDGPU.jl too.
});

}  // namespace benchgate::suite
