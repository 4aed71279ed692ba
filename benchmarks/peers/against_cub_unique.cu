#include <cub/device/device_select.cuh>

#include "benchmarks/peers/cub_call.cuh"
#include "benchmarks/suite/unique_by_key_case.hpp"

namespace benchgate::peers {
namespace {

template <class Key, class Value>
Result race_case(suite::RunShape shape) {
  suite::UniqueByKeyCase<Key, Value> pairs(shape);
  const Key* keys = pairs.keys.data();
  const Value* values = pairs.values.data();
  Buffer<int> peer_count(1);
  Result result = race_cub(
      unique_by_key_name(suite::type_name<Key>(), suite::type_name<Value>(), shape),
      "DeviceSelect::UniqueByKey", 1, [&] { pairs.run(); },
      [&](void* scratch, std::size_t& bytes) {
        return cub::DeviceSelect::UniqueByKey(scratch, bytes, keys, values, pairs.kept_keys.data(),
                                              pairs.kept_values.data(), peer_count.data(),
                                              static_cast<int>(pairs.size), stream());
      });
  require_same_count(result, pairs.count, peer_count);
  return result;
}

}  // namespace

std::vector<Result> race_unique_by_key() {
  std::vector<Result> results;
  for (const int log2_elements : {24, 28}) {
    for (const int max_run : suite::max_runs) {
#define RACE(Key, Value) results.push_back(race_case<Key, Value>({log2_elements, max_run}));
      FOR_EACH_PAIR_TYPE(RACE)
    }
  }
  return results;
}

}  // namespace benchgate::peers
