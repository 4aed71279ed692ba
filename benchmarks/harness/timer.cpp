#include <algorithm>
#include <chrono>
#include <numeric>
#include <vector>

#include "benchmarks/harness/clocks.hpp"

namespace benchgate {
namespace {

constexpr std::chrono::milliseconds sampling_time{1};

/// Short operations are repeated within a sample for about this long, to thin out the clock's own cost.
constexpr double sample_seconds = 100e-6;

struct Clock {
  double (*time)(const Timer::Operation&, int calls);
  int most_calls;
};

/// A held stream's queue is finite, and one call may launch many kernels.
constexpr Clock device_clock{detail::time_on_device, 16};
constexpr Clock host_clock{detail::time_on_host, 1024};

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

void evict_cache() {
  static const std::size_t bytes = 2 * device_info().cache_bytes;
  Buffer<unsigned char> filler(bytes);
  set_bytes(filler.data(), 0, bytes);
}

double measure(const Timer::Operation& operation, Clock clock, bool cold_cache) {
  const auto settle = [] {
    check_launch();
    synchronize();
  };
  const auto sample = [&](int calls) {
    if (cold_cache) {
      evict_cache();
      synchronize();
    }
    const double seconds = clock.time(operation, calls);
    settle();
    return seconds / calls;
  };

  // The first call loads code and allocates, either of which may wait for the stream, so it is not held.
  operation();
  settle();

  const auto deadline = std::chrono::steady_clock::now() + sampling_time;
  std::vector<double> samples{sample(1)};
  const int calls = cold_cache ? 1 : calls_per_sample(samples.front(), clock.most_calls);
  if (calls > 1) samples.front() = sample(calls);
  while (std::chrono::steady_clock::now() < deadline) samples.push_back(sample(calls));
  return interquartile_mean(std::move(samples));
}

}  // namespace

void Timer::on_device(const Operation& operation) {
  seconds_ = measure(operation, device_clock, cold_cache_);
}

void Timer::on_host(const Operation& operation) {
  seconds_ = measure(operation, host_clock, cold_cache_);
}

}  // namespace benchgate
