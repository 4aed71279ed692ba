#include "kernels/accumulate/accumulate.hpp"

#include "benchmarks/suite/along_axes.hpp"

namespace benchgate::suite {

const ArrayFamily accumulate_family([](const ArrayGroup& group) {
  add_along_axes(group, "accumulate", Output::per_element,
                 [](const auto* in, auto* out, Axis axis) { kernels::accumulate(on_device, in, out, axis); });
});

}  // namespace benchgate::suite
