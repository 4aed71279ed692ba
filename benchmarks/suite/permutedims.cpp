#include "benchmarks/suite/family.hpp"
#include "benchmarks/suite/inputs.hpp"
#include "kernels/permute/permute.hpp"

namespace benchgate::suite {

const ArrayFamily permutedims_family([](const ArrayGroup& group) {
  const auto add = [&](const std::string& shape, const kernels::Permutation& permutation) {
    group.add("permutedims/" + shape, [permutation](Timer& timer, Storage storage) {
      time_out_of_place(timer, permutation.size(), storage, [&](const float* in, float* out) {
        kernels::permute(on_device, in, out, permutation);
      });
    });
  };
  add("2d", {{512, 1000, 1, 1}, {1, 0, 2, 3}});
  add("3d", {{512, 40, 25, 1}, {2, 0, 1, 3}});
  add("4d", {{512, 10, 10, 10}, {1, 0, 3, 2}});
});

}  // namespace benchgate::suite
