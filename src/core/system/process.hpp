#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "core/system/files.hpp"
#include "core/util/units.hpp"

namespace benchgate {

struct Command {
  std::vector<std::string> arguments;
  /// Empty for this process's own.
  fs::path folder;
  /// Laid over this process's environment. Withheld secrets, and variables that point git at a repository,
  /// are never inherited.
  std::map<std::string, std::string> environment;
  std::optional<Seconds> timeout;
  /// How long a process that is asked to stop has before it is killed.
  Seconds grace{1};
  /// Called a few times a second while the process runs. If it throws, the process is stopped.
  std::function<void()> on_tick;
  /// False to pass `environment` alone.
  bool inherits_environment = true;
  /// For a wrapper that ends when its child does: to stop it, its child is killed.
  bool stop_through_child = false;
};

struct Completion {
  int exit_code = 0;
  /// The signal that ended it, or 0.
  int signal = 0;
  std::optional<Seconds> timed_out_after;
  /// Standard output, up to just past the limit for a result file.
  std::string output;
  /// Standard error, up to the same limit.
  std::string error_output;
  /// Standard output and standard error, in the order of arrival, with secrets masked.
  std::string log;

  bool succeeded() const { return exit_code == 0 && signal == 0 && !timed_out_after; }
  /// A shell reports its child's signal as an exit code above 128.
  bool crashed() const { return signal != 0 || (exit_code > 128 && exit_code < 160); }
  /// "exited with code 2", "crashed (Segmentation fault)", "timed out after 30 min".
  std::string describe() const;
};

/// Runs a command in its own session, with no input, and ends its whole process group afterwards. If it is
/// cut off, even by this program's death, all its other descendants are ended too. Throws Interrupted if this
/// program is asked to stop.
Completion run_process(const Command& command);

/// For a program that should not fail. Returns its output, or throws std::runtime_error with its complaint.
std::string run_tool(std::vector<std::string> arguments);

Command shell_command(const std::string& script);

}  // namespace benchgate
