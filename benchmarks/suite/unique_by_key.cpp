#include "benchmarks/suite/family.hpp"
#include "benchmarks/suite/unique_by_key_case.hpp"

namespace benchgate::suite {
namespace {

template <class Key, class Value>
void add_unique_by_key(RunShape shape) {
  add_benchmark(unique_by_key_name(type_name<Key>(), type_name<Value>(), shape), [shape](Timer& timer) {
    UniqueByKeyCase<Key, Value> pairs(shape);
    timer.use_cold_cache();
    timer.on_device([&] { pairs.run(); });
    timer.set_bytes(pairs.bytes());
  });
}

void add_every_shape(void (*add)(RunShape)) {
  for (const int log2_elements : {16, 20, 24, 28}) {
    for (const int max_run : max_runs) add({log2_elements, max_run});
  }
}

}  // namespace

const Family unique_by_key_sweep("unique_by_key", [] {
#define ADD_EVERY_SHAPE(Key, Value) add_every_shape(add_unique_by_key<Key, Value>);
  FOR_EACH_PAIR_TYPE(ADD_EVERY_SHAPE)
#undef ADD_EVERY_SHAPE
});

// Each key type and each run length at least once.
const Family unique_by_key_sample(default_suite, [] {
  add_unique_by_key<std::int8_t, std::int8_t>({24, 16});
  add_unique_by_key<std::int16_t, double>({20, 2});
  add_unique_by_key<std::int32_t, float>({24, 2});
  add_unique_by_key<std::int32_t, std::int32_t>({16, 16});
  add_unique_by_key<std::int64_t, kernels::ComplexFloat>({24, 256});
  add_unique_by_key<kernels::Int128, kernels::Int128>({20, 16});
});

}  // namespace benchgate::suite
