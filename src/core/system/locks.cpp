#include "core/system/locks.hpp"

#include <algorithm>
#include <set>

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>

#include "core/system/interrupt.hpp"
#include "core/util/text.hpp"

namespace benchgate {
namespace {

std::mutex held_locks_mutex;
std::set<int> held_locks;

fs::path lock_folder() {
  if (const auto chosen = environment_variable("BENCHGATE_LOCK_DIR")) {
    fs::create_directories(*chosen);
    return *chosen;
  }
  // Decided by the mode and not by this user's rights, so that all users agree.
  std::error_code error;
  const auto status = fs::status("/run/lock", error);
  return !error && (status.permissions() & fs::perms::others_write) != fs::perms::none ? "/run/lock" : "/tmp";
}

FileLock machine_lock(const std::string& name, FileLock::Access access, const WhileWaiting& while_waiting) {
  FileLock lock(lock_folder() / ("benchgate-" + name + ".lock"));
  lock.acquire(access, while_waiting);
  return lock;
}

/// Holding the turnstile while the other activity drains stops newcomers from starving the waiter.
FileLock join_activity(const std::string& own, const std::string& other, const WhileWaiting& while_waiting) {
  const FileLock turnstile = machine_lock("turnstile", FileLock::Access::exclusive, while_waiting);
  machine_lock(other, FileLock::Access::exclusive, while_waiting);
  return machine_lock(own, FileLock::Access::shared, while_waiting);
}

}  // namespace

FileLock::FileLock(const fs::path& path) {
  // Linux refuses O_CREAT on another user's file in a sticky folder, so an existing file is opened without
  // it.
  constexpr int flags = O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK;
  file_ = Descriptor(::open(path.c_str(), flags | O_RDWR | O_CREAT | O_EXCL, 0644));
  if (file_) {
    ::fchmod(file_.get(), 0644);
  } else if (errno == EEXIST) {
    // NFS locks only what is open for writing, which another user's file cannot be.
    file_ = Descriptor(::open(path.c_str(), flags | O_RDWR));
    if (!file_) file_ = Descriptor(::open(path.c_str(), flags | O_RDONLY));
  }
  if (!file_) throw_errno("cannot open the lock " + path.string());
}

FileLock::~FileLock() {
  if (!file_) return;
  // Closing is not enough while a forked child has the descriptor too.
  ::flock(file_.get(), LOCK_UN);
  const std::scoped_lock guard(held_locks_mutex);
  held_locks.erase(file_.get());
}

bool FileLock::try_acquire(Access access) {
  if (::flock(file_.get(), (access == Access::shared ? LOCK_SH : LOCK_EX) | LOCK_NB) == 0) return true;
  if (errno != EWOULDBLOCK && errno != EINTR) throw_errno("cannot take a lock");
  return false;
}

void FileLock::acquire(Access access, const WhileWaiting& while_waiting) {
  while (!try_acquire(access)) {
    while_waiting();
    sleep_unless_interrupted(std::chrono::milliseconds(50));
  }
  const std::scoped_lock guard(held_locks_mutex);
  held_locks.insert(file_.get());
}

HeldLocks::HeldLocks() : guard(held_locks_mutex), descriptors(held_locks.begin(), held_locks.end()) {}

FileLock lock_for_building(const WhileWaiting& while_waiting) {
  return join_activity("building", "measuring", while_waiting);
}

std::vector<FileLock> lock_for_measuring(std::vector<std::string> gpus, const WhileWaiting& while_waiting) {
  // One order for everybody, so that nobody deadlocks.
  std::ranges::sort(gpus);
  gpus.erase(std::ranges::unique(gpus).begin(), gpus.end());
  std::vector<FileLock> locks;
  locks.reserve(gpus.size() + 1);
  for (const std::string& gpu : gpus) {
    locks.push_back(
        machine_lock("gpu-" + replace_all(gpu, "/", "-"), FileLock::Access::exclusive, while_waiting));
  }
  locks.push_back(join_activity("measuring", "building", while_waiting));
  return locks;
}

}  // namespace benchgate
