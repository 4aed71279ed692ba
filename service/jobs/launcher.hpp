#pragma once

#include <functional>
#include <memory>
#include <string>

#include "core/model/report.hpp"
#include "reporting/store/jobs.hpp"
#include "settings/settings.hpp"

namespace benchgate {

/// The machine went away under a job, or would not take it for now.
class LaunchFailure : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// Has `benchgate run` carry out a job folder.
class Launcher {
 public:
  virtual ~Launcher() = default;

  /// Whether a process from before a restart is still at work on it.
  virtual bool is_under_way(const store::Job& job) = 0;

  /// Starts the job unless it is under way, and waits. If `on_tick` throws, the job is stopped. Returns how
  /// it ended, which matters only if it left no report.
  virtual Problem run(const store::Job& job, const std::function<void()>& on_tick) = 0;
};

// These throw InputError if a program that they need is missing.

fs::path find_benchgate();
std::unique_ptr<Launcher> local_launcher(const Settings& settings);

}  // namespace benchgate
