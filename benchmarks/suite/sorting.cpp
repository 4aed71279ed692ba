#include "benchmarks/suite/family.hpp"
#include "benchmarks/suite/inputs.hpp"
#include "kernels/sort/sort.hpp"

namespace benchgate::suite {

const ArrayFamily sorting_family([](const ArrayGroup& group) {
  group.add("sorting/1d", [](Timer& timer, Storage storage) {
    time_out_of_place(timer, matrix_size, storage,
                      [](const float* in, float* out) { kernels::sort(on_device, in, out, matrix_size); });
  });
});

}  // namespace benchgate::suite
