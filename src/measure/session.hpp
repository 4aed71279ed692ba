#pragma once

#include <chrono>
#include <functional>
#include <stdexcept>
#include <string>

#include "model/job.hpp"
#include "system/locks.hpp"
#include "system/process.hpp"

namespace benchgate {

/// A command of the measured project failed, hung, or left no usable results.
class CommandFailure : public std::runtime_error {
 public:
  CommandFailure(const std::string& message, std::string_view log);

  /// The end of the command's output.
  const std::string& log() const { return log_; }

 private:
  std::string log_;
};

/// Told what is going on, in a line of text each time that it changes.
using ProgressSink = std::function<void(const std::string&)>;

struct SessionSettings {
  /// Where each command's latest output is kept; empty to keep none.
  fs::path log_folder;
  Environment environment;
  std::optional<int> gpu;
  Seconds timeout = JobSpec{}.timeout;
};

/// Runs the measured project's commands for one comparison: with its environment, within its time limit,
/// and under the machine's locks. Time spent waiting for a lock is not counted.
class Session {
 public:
  Session(SessionSettings settings, ProgressSink progress);

  void report_progress(const std::string& text) const { progress_(text); }

  Seconds elapsed() const;
  Seconds remaining() const { return settings_.timeout - elapsed(); }
  const Environment& environment() const { return settings_.environment; }

  /// Runs a script through sh. `log_name` names the log, which the next script of that name replaces.
  Completion run(const std::string& script, const fs::path& folder, Seconds timeout,
                 const std::string& log_name) const;

  [[nodiscard]] FileLock lock_file(const fs::path& path, const std::string& waiting_text);
  [[nodiscard]] FileLock lock_for_building();
  [[nodiscard]] std::vector<FileLock> lock_for_measuring();

 private:
  using Clock = std::chrono::steady_clock;

  /// Stops the clock for as long as it keeps being called.
  WhileWaiting waiting(const std::string& text);

  SessionSettings settings_;
  ProgressSink progress_;
  Clock::time_point started_ = Clock::now();
};

}  // namespace benchgate
