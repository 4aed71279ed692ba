#pragma once

#include <map>
#include <string>
#include <vector>

#include "core/model/gpu_round.hpp"

namespace benchgate {

struct GpuProcess {
  /// Possibly from another namespace, so it is only ever compared with others that the driver gave.
  unsigned id = 0;
  bool draws = false;
};

/// One reading of a GPU.
struct GpuSample {
  GpuState state;
  /// In percent, over the driver's latest period of up to a second.
  unsigned utilization = 0;
  /// In a container this may lack some processes, or all.
  std::vector<GpuProcess> processes;

  /// For a reading taken while no benchmark runs: whether something else is at work.
  bool is_busy() const;
};

struct RoundSamples {
  GpuSample before;
  Sides<std::vector<GpuSample>> during;
  GpuSample after;

  /// False if the benchmarks seem to have run on the host, or on another GPU.
  bool shows_use() const;
};

/// Decides which of a suite's rounds count. It sees only the GPU's conditions, and never a timing.
///
/// A round on a busy GPU never counts. One with throttling, or with an extra process, counts only if most
/// rounds are like it: then that is how this suite runs. So a round that is refused now may be accepted
/// later.
class DisturbanceFilter {
 public:
  explicit DisturbanceFilter(std::string suite) : suite_(std::move(suite)) {}

  void add(const RoundSamples& samples);

  /// No more rounds will come, so even one or two show what is usual.
  void close() { closed_ = true; }

  std::size_t rounds() const { return rounds_.size(); }
  bool gpu_is_used() const { return gpu_is_used_; }
  bool had_competition(std::size_t round) const;
  bool accepts(std::size_t round) const;

  void mark_kept(std::size_t round) { rounds_[round].record.kept = true; }

  /// Empty if the suite does not use the GPU.
  std::vector<GpuRound> records() const;
  /// What was dropped and why, and what was kept although it was disturbed.
  std::vector<std::string> notes() const;

 private:
  struct Seen {
    GpuRound record;
    bool busy = false;
    bool extra_process = false;
    std::set<Throttle> throttles;
  };

  bool is_usual(std::size_t count) const;

  std::string suite_;
  std::vector<Seen> rounds_;
  std::map<Throttle, std::size_t> throttled_;
  std::size_t with_extra_process_ = 0;
  bool gpu_is_used_ = false;
  bool closed_ = false;
};

}  // namespace benchgate
