#include <cub/device/device_reduce.cuh>
#include <cub/device/device_scan.cuh>
#include <cub/device/device_select.cuh>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/transform_iterator.h>

#include "benchmarks/peers/cub_call.cuh"
#include "benchmarks/suite/inputs.hpp"
#include "kernels/accumulate/accumulate.hpp"
#include "kernels/common/sought.hpp"
#include "kernels/reduce/reduce.hpp"
#include "kernels/select/select.hpp"

namespace benchgate::peers {
namespace {

using kernels::on_device;

constexpr double target = 0.9;

template <class T>
void race_sums(const std::string& type, std::vector<Result>& results) {
  constexpr int size = input_bytes / sizeof(T);
  const Buffer<T> in = suite::random_input<T>(size);
  Buffer<T> out(size);
  results.push_back(race_cub(
      "reduce, " + type, "DeviceReduce::Sum", target,
      [&] { kernels::sum(on_device, in.data(), out.data(), kernels::flat(size)); },
      [&](void* scratch, std::size_t& bytes) {
        return cub::DeviceReduce::Sum(scratch, bytes, in.data(), out.data(), size, stream());
      }));
  results.push_back(race_cub(
      "accumulate, " + type, "DeviceScan::InclusiveSum", target,
      [&] { kernels::accumulate(on_device, in.data(), out.data(), kernels::flat(size)); },
      [&](void* scratch, std::size_t& bytes) {
        return cub::DeviceScan::InclusiveSum(scratch, bytes, in.data(), out.data(), size, stream());
      }));
}

struct IsOdd {
  HOST_DEVICE bool operator()(std::int64_t element) const { return kernels::is_sought(element); }
};

/// `flags_of(in)` gives CUB's view of the input.
template <class T, class FlagsOf>
Result race_find_all(const std::string& type, FlagsOf flags_of) {
  constexpr int size = input_bytes / sizeof(T);
  const Buffer<T> in = suite::random_input<T>(size);
  Buffer<std::size_t> positions(size);
  Buffer<std::size_t> count(1);
  Buffer<int> peer_count(1);
  Result result = race_cub(
      "findall, " + type, "DeviceSelect::Flagged", target,
      [&] { kernels::find_all(on_device, in.data(), size, positions.data(), count.data()); },
      [&](void* scratch, std::size_t& bytes) {
        return cub::DeviceSelect::Flagged(scratch, bytes, thrust::counting_iterator<std::int64_t>(0),
                                          flags_of(in.data()), positions.data(), peer_count.data(), size,
                                          stream());
      });
  require_same_count(result, count, peer_count);
  return result;
}

}  // namespace

std::vector<Result> race_against_cub() {
  std::vector<Result> results;
  race_sums<float>("Float32", results);
  race_sums<std::int64_t>("Int64", results);
  results.push_back(race_find_all<std::uint8_t>("Bool", [](const auto* in) { return in; }));
  results.push_back(race_find_all<std::int64_t>(
      "Int64", [](const auto* in) { return thrust::make_transform_iterator(in, IsOdd{}); }));
  return results;
}

}  // namespace benchgate::peers
