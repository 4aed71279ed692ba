#pragma once

#include <vector>

#include "measure/runner/parent_process.hpp"

namespace benchgate {

class ParentPool;

/// What the two sides' Python processes share: a folder, and the machine's cores and memory.
class ParentGroup {
 public:
  ParentGroup();

  /// They keep their autotuners' choices here, and their notes on the rows.
  const fs::path& folder() const { return folder_.path(); }

  /// How many processes each side may start ahead. With none, each starts when its turn comes.
  std::size_t batch_size() const;
  /// How many of those may go on to their benchmarks, and so take memory on the GPU.
  std::size_t admitted_size() const;
  void limit_batch(std::size_t most) { most_ = std::min(most_, most); }
  void note(const Readiness& readiness);

  void add(ParentPool* pool) { pools_.push_back(pool); }
  void remove(ParentPool* pool) { std::erase(pools_, pool); }
  /// Starts and admits what the pools have planned, and returns at once.
  void start_planned();
  /// Ends every process. Returns how many the larger side had.
  std::size_t end_all();

 private:
  TemporaryFolder folder_;
  std::vector<ParentPool*> pools_;
  std::size_t most_ = SIZE_MAX;
  /// Before any of them started.
  double free_bytes_;
  /// The most that a waiting process has held, and the most that was free.
  Readiness largest_;
};

}  // namespace benchgate
