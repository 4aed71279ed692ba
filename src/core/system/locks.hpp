#pragma once

#include <functional>
#include <mutex>
#include <string>
#include <vector>

#include "core/system/descriptor.hpp"
#include "core/system/files.hpp"

namespace benchgate {

/// Called repeatedly while a lock is busy.
using WhileWaiting = std::function<void()>;

/// An advisory lock that any user can take, and that the kernel releases if its holder dies.
class FileLock {
 public:
  enum class Access { shared, exclusive };

  explicit FileLock(const fs::path& path);
  FileLock(FileLock&&) noexcept = default;
  FileLock& operator=(FileLock&&) noexcept = default;
  ~FileLock();

  bool try_acquire(Access access);
  /// If this program is killed, the lock lasts until its commands have ended too. Throws Interrupted if it is
  /// asked to stop.
  void acquire(Access access, const WhileWaiting& while_waiting);

 private:
  Descriptor file_;
};

/// The descriptors of the locks that `acquire` took, for a forked child to keep. None closes while this
/// lives.
struct HeldLocks {
  HeldLocks();

  std::unique_lock<std::mutex> guard;
  std::vector<int> descriptors;
};

// The machine-wide locks, shared by every user, the command line and the server. They live in
// $BENCHGATE_LOCK_DIR, or else /run/lock. Builds may overlap each other, and so may measurements on
// different GPUs, but a build never overlaps a measurement.

[[nodiscard]] FileLock lock_for_building(const WhileWaiting& while_waiting);

[[nodiscard]] std::vector<FileLock> lock_for_measuring(std::vector<std::string> gpus,
                                                       const WhileWaiting& while_waiting);

}  // namespace benchgate
