#pragma once

#include <functional>

#include <sys/types.h>

#include "core/system/descriptor.hpp"
#include "core/system/process.hpp"

namespace benchgate {

/// A process that stands between this program and one command, because a program that is killed cannot stop
/// its own children. It adopts the command's orphans, so that it can end them all. Until it has, it keeps
/// this program's locks, so that the next run never meets a compiler of the last one.
class Supervisor {
 public:
  /// `execute` is called in the command's process, may use only system calls, and must not return. The
  /// supervisor keeps `pipe_readers` open, so that a command which prints while it cleans up gets no SIGPIPE.
  Supervisor(const Command& command, std::vector<int> pipe_readers, const std::function<void()>& execute);
  Supervisor(const Supervisor&) = delete;
  Supervisor& operator=(const Supervisor&) = delete;
  ~Supervisor();

  /// Becomes readable when the command has ended.
  int descriptor() const { return link_.get(); }
  bool has_ended() const;

  /// Stops the command if it still runs, and returns its wait status.
  int finish();

 private:
  pid_t process_ = 0;
  /// A socket. Its end tells the supervisor to stop the command, and the wait status comes back through it.
  Descriptor link_;
};

/// Closes all descriptors from `first` on, except the `kept` ones, which are in rising order. It uses only
/// system calls.
void close_descriptors(int first, const std::vector<int>& kept = {});

}  // namespace benchgate
