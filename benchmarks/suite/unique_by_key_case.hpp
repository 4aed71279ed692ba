#pragma once

// One point of the unique_by_key sweep, for the suite and for the comparison with CUB.

#include <algorithm>
#include <array>
#include <string>
#include <type_traits>

#include "benchmarks/suite/inputs.hpp"
#include "kernels/accumulate/accumulate.hpp"
#include "kernels/unique_by_key/number_runs.hpp"
#include "kernels/unique_by_key/unique_by_key.hpp"

namespace benchgate::suite {

struct RunShape {
  int log2_elements;
  int max_run;

  std::size_t elements() const { return std::size_t{1} << log2_elements; }
};

inline constexpr std::array<int, 3> max_runs{2, 16, 256};

template <class T>
std::string type_name() {
  if (std::is_same_v<T, kernels::ComplexFloat>) return "ComplexF32";
  return (std::is_floating_point_v<T> ? "Float" : "Int") + std::to_string(8 * sizeof(T));
}

inline std::string unique_by_key_name(const std::string& key, const std::string& value, RunShape shape) {
  return "unique_by_key/key=" + key + "/value=" + value + "/elements=2^" +
         std::to_string(shape.log2_elements) + "/max_run=" + std::to_string(shape.max_run);
}

/// Where each run ends, for lengths that are uniform from 1 to max_run.
inline Buffer<std::int64_t> random_run_ends(RunShape shape) {
  constexpr std::uint64_t seed = 42;
  // More than ten standard deviations above the number of runs that the elements hold.
  const std::size_t runs =
      std::min(shape.elements(), shape.elements() / (shape.max_run + 1) * 21 / 10 + 1024);
  Buffer<std::int64_t> ends(runs);
  kernels::generate(on_device, kernels::IntegerRange<std::int64_t>{1, shape.max_run}, seed, ends.data(),
                    runs);
  kernels::accumulate(on_device, ends.data(), ends.data(), kernels::flat(runs));
  return ends;
}

template <class Key, class Value>
struct UniqueByKeyCase {
  explicit UniqueByKeyCase(RunShape shape) : size(shape.elements()) {
    const Buffer<std::int64_t> ends = random_run_ends(shape);
    kernels::number_runs(on_device, ends.data(), ends.size(), keys.data(), size);
    kernels::generate(on_device, kernels::UnitInterval{}, input_seed, reinterpret_cast<float*>(values.data()),
                      values.bytes() / sizeof(float));
  }

  void run() {
    kernels::unique_by_key<Key, Value>(on_device, {keys.data(), values.data()}, size,
                                       {kept_keys.data(), kept_values.data()}, count.data());
  }

  /// After a run. As in CUB's benchmark every value counts, although this kernel reads only those it keeps.
  std::size_t bytes() const {
    return (size + count.to_vector().front()) * (sizeof(Key) + sizeof(Value)) + count.bytes();
  }

  std::size_t size;
  Buffer<Key> keys{size};
  Buffer<Value> values{size};
  Buffer<Key> kept_keys{size};
  Buffer<Value> kept_values{size};
  Buffer<std::size_t> count{1};
};

}  // namespace benchgate::suite
