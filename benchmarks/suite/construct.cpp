#include <cstdint>

#include "benchmarks/suite/family.hpp"

namespace benchgate::suite {

const ArrayFamily construct_family([](const ArrayGroup& group) {
  group.add("construct", [](Timer& timer, Storage storage) {
    timer.on_host([storage] { const Buffer<std::int64_t> array(1, storage); });
  });
});

}  // namespace benchgate::suite
