#pragma once

#include <functional>

#include "measure/gpu_watch/nvml.hpp"
#include "measure/session/session.hpp"

namespace benchgate {

/// Samples the session's GPU around and during one suite's rounds. There may be none to watch.
class GpuWatch {
 public:
  explicit GpuWatch(const Session& session);

  /// Calls `run` for each side in the order given.
  RoundSamples watch_round(const std::array<Side, 2>& order, const std::function<void(Side)>& run);

  /// Returns at once if the GPU was quiet after the last round. False if it is not before the session's
  /// clock reaches `deadline`.
  bool wait_until_quiet(Seconds deadline);

  /// Fills in what the benchmarks did not say about the GPU that they ran on.
  void complete(Testbed& testbed) const;

  /// For the report: what could not be watched, if anything.
  std::optional<std::string> blind_spot() const;

  /// benchgate has started processes that wait on the GPU, and they are no other work.
  void note_new_processes();

 private:
  std::vector<GpuSample> samples_during(const std::function<void()>& work) const;
  GpuSample settled_sample() const;

  const Session& session_;
  std::unique_ptr<NvmlDevice> device_;
  bool is_used_ = false;
  /// The latest sample from a time when no benchmark ran.
  std::optional<GpuSample> at_rest_;
};

}  // namespace benchgate
