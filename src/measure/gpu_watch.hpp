#pragma once

#include <functional>

#include "measure/nvml.hpp"
#include "session/session.hpp"

namespace benchgate {

/// Samples the session's GPU around and during one suite's rounds. Where there is none to watch, every
/// round is accepted.
class GpuWatch {
 public:
  GpuWatch(const Session& session, const std::string& suite);

  /// Calls `run` for each side in the order given, and adds the round to the screen.
  void watch_round(const std::array<Side, 2>& order, const std::function<void(Side)>& run);

  /// Returns at once if the GPU was quiet after the last round. False if it is not before the session's
  /// clock reaches `deadline`.
  bool wait_until_quiet(Seconds deadline);

  /// Fills in what the benchmarks did not say about the GPU that they ran on.
  void complete(Testbed& testbed) const;

  RoundScreen& screen() { return screen_; }
  const RoundScreen& screen() const { return screen_; }

 private:
  std::vector<GpuSample> samples_during(const std::function<void()>& work) const;
  GpuSample settled_sample() const;

  const Session& session_;
  std::unique_ptr<NvmlDevice> device_;
  RoundScreen screen_;
  /// The latest sample from a time when no benchmark ran.
  std::optional<GpuSample> at_rest_;
};

}  // namespace benchgate
