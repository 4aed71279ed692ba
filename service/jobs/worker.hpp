#pragma once

#include "jobs/disk.hpp"
#include "jobs/launcher.hpp"
#include "reporting/forge/github.hpp"

namespace benchgate {

/// Takes one slot's jobs from the queue, one at a time. It never measures: `benchgate run` does, from a job
/// folder.
class Worker {
 public:
  /// Throws InputError if a program that it needs is missing.
  Worker(const Settings& settings, Slot slot, GitHub* github, Janitor& janitor);

  /// False if the queue was empty. A job that an exception cuts off stays running, and is taken up again.
  bool work();

 private:
  void attempt(const store::Job& job);
  Report measure(const store::Job& job);
  void write_job_folder(const store::Job& job);
  void watch(const store::Job& job);
  void make_room();
  void retry_later(const store::Job& job, const std::string& reason, int most_failures);
  void store_report(const store::Job& job, const Report& report);

  const Settings& settings_;
  Slot slot_;
  GitHub* github_;
  Janitor& janitor_;
  store::Database database_;
  std::unique_ptr<Launcher> launcher_;
  std::string told_progress_;
  int updates_ = 0;
  std::chrono::steady_clock::time_point told_at_;
};

}  // namespace benchgate
