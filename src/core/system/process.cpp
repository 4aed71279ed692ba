#include "core/system/process.hpp"

#include <array>
#include <csignal>
#include <cstring>
#include <fstream>
#include <thread>

#include <fcntl.h>
#include <fmt/core.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/wait.h>

#include "core/system/bounded_log.hpp"
#include "core/system/descriptor.hpp"
#include "core/system/interrupt.hpp"
#include "core/system/secrets.hpp"
#include "core/util/limits.hpp"
#include "core/util/text.hpp"

namespace benchgate {
namespace {

using SteadyClock = std::chrono::steady_clock;

struct Pipe {
  Pipe() {
    std::array<int, 2> ends{};
    if (::pipe2(ends.data(), O_CLOEXEC) != 0) throw_errno("cannot create a pipe");
    reader = Descriptor(ends[0]);
    writer = Descriptor(ends[1]);
  }

  Descriptor reader;
  Descriptor writer;
};

std::map<std::string, std::string> child_environment(const Command& command) {
  std::map<std::string, std::string> variables;
  for (char** entry = environ; command.inherits_environment && *entry != nullptr; ++entry) {
    if (const char* equals = std::strchr(*entry, '='))
      variables.emplace(std::string(*entry, equals - *entry), equals + 1);
  }
  // Inside a git hook these are set, and would turn a checkout in the cache against the user's repository.
  for (const char* name :
       {"GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_PREFIX", "GIT_OBJECT_DIRECTORY",
        "GIT_ALTERNATE_OBJECT_DIRECTORIES", "GIT_QUARANTINE_PATH"}) {
    variables.erase(name);
  }
  for (const auto& [name, value] : withheld_variables()) variables.erase(name);
  if (!command.folder.empty()) variables["PWD"] = fs::absolute(command.folder);
  for (const auto& [name, value] : command.environment) variables[name] = value;
  return variables;
}

std::vector<char*> null_terminated(std::vector<std::string>& words) {
  std::vector<char*> pointers(words.size() + 1);
  for (std::size_t i = 0; i < words.size(); ++i) pointers[i] = words[i].data();
  return pointers;
}

/// The oldest glibc that benchgate runs on has no closefrom, and its kernel may have no close_range.
void close_all_but_standard_streams() {
  constexpr long close_range_call = 436;
  if (::syscall(close_range_call, STDERR_FILENO + 1, ~0U, 0) == 0) return;
  for (long descriptor = std::min(::sysconf(_SC_OPEN_MAX), 65'536L) - 1; descriptor > STDERR_FILENO;
       --descriptor)
    ::close(static_cast<int>(descriptor));
}

pid_t spawn(const Command& command, const Pipe& output, const Pipe& errors) {
  auto variables = child_environment(command);
  const auto program = find_on_path(command.arguments.at(0), variables["PATH"]);
  if (!program)
    throw std::runtime_error(fmt::format("cannot find {}; is it installed?", command.arguments[0]));
  std::vector<std::string> arguments = command.arguments;
  std::vector<std::string> assignments;
  assignments.reserve(variables.size());
  for (const auto& [name, value] : variables) assignments.push_back(name + '=' + value);
  const auto argv = null_terminated(arguments);
  const auto envp = null_terminated(assignments);
  const pid_t parent = ::getpid();

  const pid_t child = ::fork();
  if (child < 0) throw_errno("cannot start " + command.arguments[0]);
  if (child > 0) return child;

  // Other threads may have held locks at the fork, so only system calls are safe from here on.
  ::setsid();
  for (const int signal : {SIGPIPE, SIGINT, SIGTERM}) std::signal(signal, SIG_DFL);
  ::prctl(PR_SET_PDEATHSIG, SIGTERM);
  if (::getppid() != parent) ::_exit(1);
  ::dup2(::open("/dev/null", O_RDONLY), STDIN_FILENO);
  ::dup2(output.writer.get(), STDOUT_FILENO);
  ::dup2(errors.writer.get(), STDERR_FILENO);
  close_all_but_standard_streams();
  if (command.folder.empty() || ::chdir(command.folder.c_str()) == 0) {
    ::execve(program->c_str(), argv.data(), envp.data());
  }
  constexpr std::string_view complaint = "cannot enter the folder or start the program\n";
  [[maybe_unused]] const auto ignored = ::write(STDERR_FILENO, complaint.data(), complaint.size());
  ::_exit(127);
}

/// A process and its group. Neither outlives this object.
class ProcessGroup {
 public:
  ProcessGroup(pid_t leader, const Command& command)
      : leader_(leader), grace_(command.grace), through_child_(command.stop_through_child) {}
  ProcessGroup(const ProcessGroup&) = delete;
  ProcessGroup& operator=(const ProcessGroup&) = delete;
  ~ProcessGroup() {
    if (leader_ > 0) finish();
  }

  /// Leaves the leader unreaped, so that its id cannot pass to another process before the group is killed.
  bool leader_ended() const {
    siginfo_t info{};
    return ::waitid(P_PID, static_cast<id_t>(leader_), &info, WEXITED | WNOHANG | WNOWAIT) != 0 ||
           info.si_pid != 0;
  }

  /// Returns the leader's wait status.
  int finish() {
    if (!leader_ended()) {
      if (!through_child_ || !kill_child()) ::kill(-leader_, SIGTERM);
      const auto deadline = SteadyClock::now() + grace_;
      while (!leader_ended() && SteadyClock::now() < deadline) {
        std::this_thread::sleep_for(std::chrono::milliseconds(5));
      }
    }
    ::kill(leader_, SIGKILL);
    ::kill(-leader_, SIGKILL);
    int status = 0;
    while (::waitpid(leader_, &status, 0) < 0 && errno == EINTR) {
    }
    leader_ = 0;
    return status;
  }

 private:
  bool kill_child() const {
    pid_t child = 0;
    std::ifstream(fmt::format("/proc/{0}/task/{0}/children", leader_)) >> child;
    return child > 0 && ::kill(child, SIGKILL) == 0;
  }

  pid_t leader_;
  Seconds grace_;
  bool through_child_;
};

class OutputCollector {
 public:
  OutputCollector(Descriptor output, Descriptor errors) : streams_{std::move(output), std::move(errors)} {}

  /// Returns whether anything arrived within the wait.
  bool collect(int wait_ms) {
    std::array<pollfd, 2> waiting{{{streams_[0].get(), POLLIN, 0}, {streams_[1].get(), POLLIN, 0}}};
    if (::poll(waiting.data(), waiting.size(), wait_ms) <= 0) return false;
    for (std::size_t i = 0; i < waiting.size(); ++i) {
      if (waiting[i].revents == 0) continue;
      const auto count = ::read(waiting[i].fd, buffer_.data(), buffer_.size());
      if (count == 0) streams_[i].close();
      if (count <= 0) continue;
      const std::string_view text(buffer_.data(), static_cast<std::size_t>(count));
      log_.append(text);
      if (texts_[i].size() <= limits::result_file_bytes) texts_[i] += text;
    }
    return true;
  }

  bool open() const { return streams_[0] || streams_[1]; }

  void move_into(Completion& completion) {
    completion.output = std::move(texts_[0]);
    completion.error_output = mask_secrets(std::move(texts_[1]));
    completion.log = mask_secrets(log_.text());
  }

 private:
  std::array<Descriptor, 2> streams_;
  std::array<char, 65'536> buffer_{};
  std::array<std::string, 2> texts_;
  BoundedLog log_;
};

}  // namespace

std::string Completion::describe() const {
  if (timed_out_after) return "timed out after " + format_duration(*timed_out_after);
  if (crashed()) return fmt::format("crashed ({})", ::strsignal(signal != 0 ? signal : exit_code - 128));
  return fmt::format("exited with code {}", exit_code);
}

Completion run_process(const Command& command) {
  throw_if_interrupted();
  Pipe output;
  Pipe errors;
  ProcessGroup group(spawn(command, output, errors), command);
  output.writer.close();
  errors.writer.close();
  OutputCollector collector(std::move(output.reader), std::move(errors.reader));

  Completion completion;
  const auto started = SteadyClock::now();
  auto last_tick = started;
  while (!completion.timed_out_after && !group.leader_ended()) {
    // Closed pipes mean that the exit is probably a moment away.
    collector.collect(collector.open() ? 100 : 1);
    throw_if_interrupted();
    const auto now = SteadyClock::now();
    if (command.timeout && now - started > *command.timeout) completion.timed_out_after = command.timeout;
    if (command.on_tick && now - last_tick > std::chrono::milliseconds(200)) {
      last_tick = now;
      command.on_tick();
    }
  }
  const int status = group.finish();
  // Bounded, because a daemon that left the group may hold the pipes and keep writing.
  for (int reads = 0; reads < 64 && collector.collect(0); ++reads) {
  }
  collector.move_into(completion);
  completion.exit_code = WIFEXITED(status) ? WEXITSTATUS(status) : 0;
  completion.signal = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
  return completion;
}

std::string run_tool(std::vector<std::string> arguments) {
  const std::string name = arguments.at(0);
  Completion tool = run_process({.arguments = std::move(arguments)});
  if (tool.succeeded()) return std::move(tool.output);
  throw std::runtime_error(fmt::format("{} {}: {}", name, tool.describe(), trim(log_tail(tool.log))));
}

Command shell_command(const std::string& script) {
  return {.arguments = {"/bin/sh", "-c", script}};
}

}  // namespace benchgate
