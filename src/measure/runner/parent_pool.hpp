#pragma once

#include <deque>

#include "measure/runner/parent_group.hpp"

namespace benchgate {

/// One side's parents. A process has its own luck, which its children share, so it gives only one round's
/// evidence. Rounds are cheap all the same, because several start at once, while nothing is being measured.
class ParentPool {
 public:
  /// `title` says whose they are, in progress.
  ParentPool(const Session& session, ParentGroup& group, ProcessRecipe recipe, std::string title);
  ParentPool(const ParentPool&) = delete;
  ParentPool& operator=(const ParentPool&) = delete;
  ~ParentPool() { group_.remove(this); }

  // These only plan, and `ParentGroup::start_planned` then acts for both sides.
  /// With `has_followers`, the first rounds' processes import at the same time.
  void plan_first(bool has_followers = false);
  /// Starts or admits a batch if none is ready for the next round. Returns whether it will.
  bool plan_refill();
  /// While the other side starts a batch, this one fills its own up, so that they run out together.
  void plan_top_up();
  bool is_starting() const { return started_at_.has_value(); }

  // These return at once.
  /// Starts or admits one planned process. Returns whether there was any.
  bool take_planned_step();
  /// Starts one that only imports, for later.
  void start_spare();
  /// Has the first parent begin on the request, whose answer `ask` then takes.
  void send(const Request& request);

  /// Until no process is busy.
  void wait_until_ready();

  Seconds start_time() const { return start_time_; }
  /// How long the next request would wait for a process to start.
  Seconds next_wait() const { return parents_.empty() ? start_time_ : Seconds(0); }

  /// If memory runs out while other processes wait, it ends them and asks again. Throws CommandFailure if the
  /// job is out of time.
  Answer ask(const Request& request, Seconds timeout);

  /// Returns how many there were.
  std::size_t end_all();

 private:
  void plan_start(std::size_t count);
  Answer ask_first(const Request& request, Seconds timeout);

  const Session& session_;
  ParentGroup& group_;
  ProcessRecipe recipe_;
  std::string title_;
  std::deque<ParentProcess> parents_;
  std::size_t to_start_ = 0;
  std::size_t to_admit_ = 0;
  /// A parent has come to its benchmarks, so more are worth starting.
  bool has_worked_ = false;
  /// When the latest batch began, until it is ready, and then how long it took.
  std::optional<Seconds> started_at_;
  Seconds start_time_{0};
  bool last_failed_to_start_ = false;
  bool last_wants_repeat_ = false;
  /// How many signs of a lack of memory the program shows even when it runs alone.
  std::size_t usual_trouble_ = 0;
};

}  // namespace benchgate
