#pragma once

// Times kernels, and reports through Google Benchmark:
//
//   int main(int argc, char** argv) {
//     benchgate::add_benchmark("scale", [](benchgate::Timer& timer) {
//       benchgate::Buffer<float> x(std::vector<float>(1 << 20, 1));
//       timer.set_bytes(2 * x.bytes());
//       timer.on_device([&] { scale<<<4096, 256, 0, benchgate::stream()>>>(x.data()); });
//     });
//     return benchgate::run_benchmarks(argc, argv);
//   }

#include <cstddef>
#include <functional>
#include <optional>
#include <string>

#include "benchgate/buffer.hpp"
#include "benchgate/device.hpp"

namespace benchgate {

/// Takes one repetition's measurement: a warm-up call, then samples for up to a millisecond, or one sample
/// if that is longer. More would add little, since processes differ more than the samples in one do.
class Timer {
 public:
  using Operation = std::function<void()>;

  /// What one call reads and writes, for the bytes_per_second column.
  void set_bytes(std::size_t bytes) { bytes_ = bytes; }

  /// Evicts the device's last-level cache before each timed call. Call it before timing.
  void use_cold_cache() { cold_cache_ = true; }

  /// For operations that CUDA cannot record as a graph: on_device calls them for every sample instead.
  /// Small kernels then vary more between processes. Call it before timing.
  void use_direct_launches() { direct_launches_ = true; }

  /// Times the work that `operation` queues on stream(), between device events. The stream is held until
  /// all of a sample is queued, so the host's speed does not count, and `operation` must not wait for it.
  /// On CUDA the work is recorded as a graph and replayed, so the memory that it uses must stay allocated.
  void on_device(const Operation& operation);

  /// Times `operation` by the host's clock, for transfers and latencies. Queued work counts only if
  /// `operation` waits for it, with synchronize().
  void on_host(const Operation& operation);

  std::size_t bytes() const { return bytes_; }

  /// The time of one call: the mean of the middle half of the samples. Nothing before timing.
  std::optional<double> seconds() const { return seconds_; }

 private:
  std::size_t bytes_ = 0;
  bool cold_cache_ = false;
  bool direct_launches_ = false;
  std::optional<double> seconds_;
};

/// Makes its inputs, then calls on_device or on_host once. It runs anew for each repetition, and only if
/// the filter selects it. An exception fails the row with its message.
using Benchmark = std::function<void(Timer&)>;

/// Throws std::invalid_argument if the name is taken.
void add_benchmark(std::string name, Benchmark benchmark);

/// Runs the benchmarks under Google Benchmark's flags, of which --benchmark_min_time has no effect.
/// Returns the exit status: 0, 1 if a row failed, or 2 for bad flags or a filter that selects nothing.
int run_benchmarks(int argc, char** argv);

}  // namespace benchgate
