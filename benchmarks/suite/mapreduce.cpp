#include "benchmarks/suite/along_axes.hpp"
#include "kernels/reduce/reduce.hpp"

namespace benchgate::suite {

const ArrayFamily mapreduce_family([](const ArrayGroup& group) {
  add_along_axes(group, "reductions/mapreduce", Output::per_line, [](const auto* in, auto* out, Axis axis) {
    kernels::sum_incremented(on_device, in, out, axis);
  });
});

}  // namespace benchgate::suite
