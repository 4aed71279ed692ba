#include "kernels/reduce/reduce.hpp"

#include "benchmarks/suite/along_axes.hpp"

namespace benchgate::suite {

const ArrayFamily reduce_family([](const ArrayGroup& group) {
  add_along_axes(group, "reductions/reduce", Output::per_line,
                 [](const auto* in, auto* out, Axis axis) { kernels::sum(on_device, in, out, axis); });
});

}  // namespace benchgate::suite
