#pragma once

#include <deque>

#include "measure/runner/parent_process.hpp"

namespace benchgate {

/// One side's parents. Children share their parent's luck, so a parent gives only one round's evidence.
/// Rounds are cheap all the same, because several parents import at once, while nothing is being measured.
class ParentPool {
 public:
  ParentPool(const Session& session, ProcessRecipe recipe) : session_(session), recipe_(std::move(recipe)) {}

  /// Starts a batch if none is left, and returns at once.
  void refill();
  /// For runs that are no evidence. The parent answers every request, and this returns at once.
  void start_lasting_parent();
  void wait_until_ready(Seconds timeout);

  /// Throws CommandFailure if the job is out of time.
  Answer ask(const Request& request, Seconds timeout);

  bool can_wait() const { return can_wait_; }
  /// What importing starts that rules out forking and waiting, if anything.
  const std::string& obstacle() const { return obstacle_; }

 private:
  const Session& session_;
  ProcessRecipe recipe_;
  std::deque<ParentProcess> parents_;
  /// A parent has shown that it can wait without holding the GPU.
  bool can_wait_ = false;
  bool keeps_parent_ = false;
  std::string obstacle_;
};

}  // namespace benchgate
