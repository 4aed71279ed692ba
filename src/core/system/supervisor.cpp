#include "core/system/supervisor.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <climits>
#include <csignal>
#include <thread>

#include <fcntl.h>
#include <fmt/core.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>

#include "core/system/locks.hpp"

// Other threads may have held locks at the fork, so the supervisor's process allocates nothing.

namespace benchgate {
namespace {

/// The oldest glibc that benchgate runs on has no closefrom, and its kernel may have no close_range.
void close_between(int first, int last) {
  constexpr long close_range_call = 436;
  if (first > last || ::syscall(close_range_call, first, last, 0) == 0) return;
  for (long descriptor = std::min({::sysconf(_SC_OPEN_MAX) - 1, 65'535L, long(last)}); descriptor >= first;
       --descriptor)
    ::close(static_cast<int>(descriptor));
}

/// Kills those children of a process that `may_kill` allows, and returns whether there were any.
bool kill_children(pid_t parent, bool (*may_kill)(pid_t)) {
  std::array<char, 64> path{};
  fmt::format_to_n(path.data(), path.size() - 1, "/proc/{0}/task/{0}/children", parent);
  const Descriptor file(::open(path.data(), O_RDONLY));
  std::array<char, 4096> text{};
  const char* end = text.data() + std::max<ssize_t>(0, ::read(file.get(), text.data(), text.size()));
  bool has_killed = false;
  // A space follows each id, so one that the buffer cuts short is left out.
  for (const char *word = text.data(), *space = nullptr; (space = std::find(word, end, ' ')) != end;
       word = space + 1) {
    pid_t child = 0;
    std::from_chars(word, space, child);
    has_killed |= child > 0 && may_kill(child) && ::kill(child, SIGKILL) == 0;
  }
  return has_killed;
}

/// /proc may be that of another namespace, whose ids mean other processes.
bool is_own_child(pid_t process) {
  siginfo_t info{};
  return ::waitid(P_PID, static_cast<id_t>(process), &info, WEXITED | WNOHANG | WNOWAIT) == 0;
}

/// The supervisor's view of the command, which leads a session and a process group.
class SupervisedCommand {
 public:
  explicit SupervisedCommand(pid_t leader) : leader_(leader) {}

  /// Returns true when the command ends, or false if the link does first. SIGCHLD must be blocked.
  bool wait_for_end(int link) const {
    sigset_t all_but_child{};
    ::sigfillset(&all_but_child);
    ::sigdelset(&all_but_child, SIGCHLD);
    for (pollfd waiting{link, POLLIN, 0};;) {
      // The leader stays unreaped, so that its id cannot pass to another process before the group is killed.
      siginfo_t info{};
      ::waitid(P_ALL, 0, &info, WEXITED | WNOHANG | WNOWAIT);
      if (info.si_pid == leader_) return true;
      if (info.si_pid != 0) {
        ::waitpid(info.si_pid, nullptr, 0);
      } else if (::ppoll(&waiting, 1, nullptr, &all_but_child) > 0) {
        return false;
      }
    }
  }

  /// Gives the whole group time to clean up, since a shell ends at once and leaves that to its children.
  void ask_to_stop(const Command& command) {
    if (!command.stop_through_child || !kill_children(leader_, [](pid_t /*child*/) { return true; })) {
      // It may not have its group yet.
      if (::kill(-leader_, SIGTERM) != 0) ::kill(leader_, SIGTERM);
    }
    const auto deadline = std::chrono::steady_clock::now() + command.grace;
    while (is_group_alive() && std::chrono::steady_clock::now() < deadline) {
      if (!reap(-1, WNOHANG)) std::this_thread::sleep_for(std::chrono::milliseconds(2));
    }
  }

  /// Returns the leader's wait status.
  int kill_group() {
    if (is_group_alive()) ::kill(-leader_, SIGKILL);
    if (!status_) ::kill(leader_, SIGKILL);
    if (!status_) reap(leader_, 0);
    return status_.value_or(0);
  }

  /// Ninja, for one, gives each compiler a group of its own. Each death brings its orphans here.
  void kill_descendants() {
    while (kill_children(::getpid(), is_own_child)) reap(-1, 0);
  }

 private:
  bool is_group_alive() const { return !status_ || ::kill(-leader_, 0) == 0; }

  bool reap(pid_t which, int options) {
    int status = 0;
    const pid_t ended = ::waitpid(which, &status, options);
    if (ended == leader_) status_ = status;
    return ended > 0;
  }

  pid_t leader_;
  std::optional<int> status_;
};

[[noreturn]] void supervise(const Command& command, int link, const std::vector<int>& kept,
                            const std::function<void()>& execute) {
  // A signal for this program's group, or for every process of its name, must leave the supervisor to do its
  // job.
  sigset_t all{};
  sigset_t before{};
  ::sigfillset(&all);
  ::sigprocmask(SIG_SETMASK, &all, &before);
  ::setsid();
  ::prctl(PR_SET_NAME, "supervisor");
  ::prctl(PR_SET_CHILD_SUBREAPER, 1);
  std::signal(SIGCHLD, [](int /*number*/) {});

  const pid_t self = ::getpid();
  const pid_t leader = ::fork();
  if (leader < 0) ::_exit(127);
  if (leader == 0) {
    ::setsid();
    for (const int signal : {SIGPIPE, SIGINT, SIGTERM, SIGCHLD}) std::signal(signal, SIG_DFL);
    ::sigprocmask(SIG_SETMASK, &before, nullptr);
    ::prctl(PR_SET_PDEATHSIG, SIGTERM);
    if (::getppid() == self) execute();
    ::_exit(127);
  }
  close_descriptors(0, kept);

  SupervisedCommand supervised(leader);
  const bool has_ended = supervised.wait_for_end(link);
  if (!has_ended) supervised.ask_to_stop(command);
  const int status = supervised.kill_group();
  // A command that ran to its end may have meant to leave a daemon, such as a compiler's cache.
  if (!has_ended || WIFSIGNALED(status)) supervised.kill_descendants();
  ::send(link, &status, sizeof status, MSG_NOSIGNAL);
  ::_exit(0);
}

}  // namespace

void close_descriptors(int first, const std::vector<int>& kept) {
  for (const int descriptor : kept) {
    close_between(first, descriptor - 1);
    first = std::max(first, descriptor + 1);
  }
  close_between(first, INT_MAX);
}

Supervisor::Supervisor(const Command& command, std::vector<int> pipe_readers,
                       const std::function<void()>& execute) {
  std::array<int, 2> ends{};
  if (::socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0)
    throw_errno("cannot create a socket");
  link_ = Descriptor(ends[0]);
  const Descriptor other_end(ends[1]);
  std::vector<int> kept = std::move(pipe_readers);
  kept.push_back(other_end.get());
  const HeldLocks locks;
  kept.insert(kept.end(), locks.descriptors.begin(), locks.descriptors.end());
  std::ranges::sort(kept);
  process_ = ::fork();
  if (process_ < 0) throw_errno("cannot start " + command.arguments.at(0));
  if (process_ == 0) supervise(command, other_end.get(), kept, execute);
}

Supervisor::~Supervisor() {
  if (link_) finish();
}

bool Supervisor::has_ended() const {
  pollfd waiting{link_.get(), POLLIN, 0};
  return ::poll(&waiting, 1, 0) > 0;
}

int Supervisor::finish() {
  ::shutdown(link_.get(), SHUT_WR);
  int own_status = 0;
  while (::waitpid(process_, &own_status, 0) < 0 && errno == EINTR) {
  }
  int status = 0;
  const bool was_told = ::recv(link_.get(), &status, sizeof status, MSG_DONTWAIT) == sizeof status;
  link_.close();
  return was_told ? status : own_status;
}

}  // namespace benchgate
