#include "benchmarks/suite/family.hpp"
#include "benchmarks/suite/inputs.hpp"
#include "kernels/indexing/indexing.hpp"

namespace benchgate::suite {

const Family kernel_family(default_suite, [] {
  add_benchmark("kernel/indexing", [](Timer& timer) {
    time_out_of_place(timer, matrix_size, Storage::device, [](const float* in, float* out) {
      kernels::copy_indexed(on_device, in, out, matrix_size);
    });
  });
  add_benchmark("kernel/indexing_checked", [](Timer& timer) {
    Buffer<int> out_of_bounds(1);
    time_out_of_place(timer, matrix_size, Storage::device, [&](const float* in, float* out) {
      kernels::copy_checked(on_device, {in, matrix_size}, {out, matrix_size}, matrix_size,
                            out_of_bounds.data());
    });
  });
  add_benchmark("kernel/rand", [](Timer& timer) {
    Buffer<float> out(matrix_size);
    timer.set_bytes(out.bytes());
    timer.on_device(
        [&] { kernels::generate(on_device, kernels::UnitInterval{}, input_seed, out.data(), out.size()); });
  });
});

}  // namespace benchgate::suite
