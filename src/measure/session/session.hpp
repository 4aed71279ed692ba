#pragma once

#include <chrono>
#include <functional>
#include <stdexcept>
#include <string>

#include "core/model/job.hpp"
#include "core/system/locks.hpp"
#include "core/system/sandbox.hpp"

namespace benchgate {

/// A command of the measured project failed, hung, or left no usable results.
class CommandFailure : public std::runtime_error {
 public:
  CommandFailure(const std::string& message, std::string_view log);

  /// The end of the command's output, after its first error.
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
  SandboxSpec sandbox;
};

/// What one command gets beyond the usual, and what may stop it.
struct CommandOptions {
  std::vector<Mount> mounts;
  bool network = false;
  /// The secret variables that its suite lets through.
  std::vector<std::string> pass_env;
  /// Called a few times a second. If it throws, the command is stopped.
  std::function<void()> on_tick;
  /// Start at the top of the checkout, even if the project lies in a subfolder.
  bool starts_at_top = false;
};

/// What every command in one side's checkout gets.
struct CheckoutSettings {
  /// Where it starts, within the checkout.
  fs::path subfolder;
  Environment variables;
  /// For the sandbox.
  std::vector<Mount> mounts;
};

/// Runs the measured project's commands for one comparison: with its environment, within its time limit,
/// and under the machine's locks. Time spent waiting for a lock is not counted.
class Session {
 public:
  /// Throws InputError if a sandbox is required, and none can start.
  Session(SessionSettings settings, ProgressSink progress);

  void report_progress(const std::string& text) const { progress_(text); }

  Seconds elapsed() const;
  Seconds remaining() const { return settings_.timeout - elapsed(); }
  const Environment& environment() const { return settings_.environment; }
  /// Those that the commands can see, each as an index or a UUID.
  std::vector<std::string> gpus() const;

  bool is_sandboxed() const { return settings_.sandbox.mode != SandboxMode::off; }

  /// For the commands that are run in `folder`.
  CheckoutSettings& checkout_settings(const fs::path& folder) { return checkouts_[folder]; }

  /// Runs a script through sh. `log_name` names the log, which the next script of that name replaces.
  /// With an empty one, no log is kept. Secrets are masked in all that it printed.
  Completion run(const std::string& script, const fs::path& folder, Seconds timeout,
                 const std::string& log_name, const CommandOptions& options = {}) const;

  [[nodiscard]] FileLock lock_file(const fs::path& path, const std::string& waiting_text);
  [[nodiscard]] FileLock lock_for_building();
  [[nodiscard]] std::vector<FileLock> lock_for_measuring();

 private:
  using Clock = std::chrono::steady_clock;

  /// Stops the clock for as long as it keeps being called.
  WhileWaiting waiting(const std::string& text);

  Command in_sandbox(Command command, const CommandOptions& options, const CheckoutSettings& checkout) const;

  SessionSettings settings_;

  std::map<fs::path, CheckoutSettings> checkouts_;
  ProgressSink progress_;
  Clock::time_point started_ = Clock::now();
};

}  // namespace benchgate
