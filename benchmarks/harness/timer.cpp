#include <algorithm>
#include <chrono>
#include <numeric>
#include <vector>

#include "benchmarks/harness/clocks.hpp"

namespace benchgate {
namespace {

/// Short operations are repeated within a sample for about this long, to thin out the clock's own cost.
constexpr double sample_seconds = 100e-6;

struct Clock {
  detail::Sampler (*sampler)(const Timer::Operation&, int calls);
  int most_calls;
  std::chrono::microseconds sampling_time;
};

/// A held stream's queue is finite, and one call may launch many kernels.
constexpr int most_queued_calls = 16;

constexpr Clock replayed_clock{detail::sample_replayed, most_queued_calls, std::chrono::microseconds(400)};
constexpr Clock launched_clock{detail::sample_launched, most_queued_calls, std::chrono::milliseconds(1)};
constexpr Clock host_clock{detail::sample_on_host, 1024, std::chrono::milliseconds(1)};

/// Even, if above one: small operations can alternate between two speeds from one launch to the next.
int calls_per_sample(double call_seconds, int most_calls) {
  if (call_seconds * most_calls <= sample_seconds) return most_calls;
  return std::max(1, static_cast<int>(sample_seconds / call_seconds) / 2 * 2);
}

/// Unlike a median, this moves smoothly when the samples fall into two groups.
double interquartile_mean(std::vector<double> samples) {
  std::sort(samples.begin(), samples.end());
  const auto trimmed = static_cast<std::ptrdiff_t>((samples.size() + 1) / 4);
  const auto first = samples.begin() + trimmed;
  const auto last = samples.end() - trimmed;
  return std::accumulate(first, last, 0.0) / static_cast<double>(last - first);
}

std::size_t bytes_to_evict_cache() {
  static const std::size_t bytes = 2 * device_info().cache_bytes;
  return bytes;
}

void wait_for_device() {
  check_launch();
  synchronize();
}

double measure(const Timer::Operation& operation, Clock clock, bool cold_cache) {
  Buffer<unsigned char> cache_filler(cold_cache ? bytes_to_evict_cache() : 0);
  const auto take = [&](const detail::Sampler& sampler) {
    set_bytes(cache_filler.data(), 0, cache_filler.bytes());
    wait_for_device();
    const double seconds = sampler();
    wait_for_device();
    return seconds;
  };

  // The first call loads code and allocates, either of which may wait for the stream, so it is not held.
  operation();
  wait_for_device();

  detail::Sampler sampler = clock.sampler(operation, 1);
  auto start = std::chrono::steady_clock::now();
  std::vector<double> samples{take(sampler)};
  const int calls = cold_cache ? 1 : calls_per_sample(samples.front(), clock.most_calls);
  if (calls > 1) {
    sampler = clock.sampler(operation, calls);
    start = std::chrono::steady_clock::now();
    samples = {take(sampler)};
  }
  while (std::chrono::steady_clock::now() - start < clock.sampling_time) samples.push_back(take(sampler));
  return interquartile_mean(std::move(samples)) / calls;
}

}  // namespace

void Timer::on_device(const Operation& operation) {
  seconds_ = measure(operation, direct_launches_ ? launched_clock : replayed_clock, cold_cache_);
}

void Timer::on_host(const Operation& operation) {
  seconds_ = measure(operation, host_clock, cold_cache_);
}

}  // namespace benchgate
