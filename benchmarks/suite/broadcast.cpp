#include "kernels/broadcast/broadcast.hpp"

#include "benchmarks/suite/family.hpp"
#include "benchmarks/suite/inputs.hpp"

namespace benchgate::suite {

const ArrayFamily broadcast_family([](const ArrayGroup& group) {
  group.add("broadcast", [](Timer& timer, Storage storage) {
    Buffer<float> out(matrix_size, storage);
    timer.set_bytes(out.bytes());
    timer.on_device([&] { kernels::broadcast(on_device, 0, out.data(), out.size()); });
  });
});

}  // namespace benchgate::suite
