#include "core/system/process.hpp"

#include <array>
#include <cstring>

#include <fcntl.h>
#include <fmt/core.h>
#include <poll.h>
#include <sys/wait.h>

#include "core/system/bounded_log.hpp"
#include "core/system/descriptor.hpp"
#include "core/system/interrupt.hpp"
#include "core/system/secrets.hpp"
#include "core/system/supervisor.hpp"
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
  if (command.inherits_environment) variables = process_variables();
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

Supervisor spawn(const Command& command, const Pipe& output, const Pipe& errors) {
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
  const auto execute = [&] {
    ::dup2(::open("/dev/null", O_RDONLY), STDIN_FILENO);
    ::dup2(output.writer.get(), STDOUT_FILENO);
    ::dup2(errors.writer.get(), STDERR_FILENO);
    close_descriptors(STDERR_FILENO + 1);
    if (command.folder.empty() || ::chdir(command.folder.c_str()) == 0) {
      ::execve(program->c_str(), argv.data(), envp.data());
    }
    constexpr std::string_view complaint = "cannot enter the folder or start the program\n";
    [[maybe_unused]] const auto ignored = ::write(STDERR_FILENO, complaint.data(), complaint.size());
    ::_exit(127);
  };
  return {command, {output.reader.get(), errors.reader.get()}, execute};
}

class OutputCollector {
 public:
  OutputCollector(Descriptor output, Descriptor errors) : streams_{std::move(output), std::move(errors)} {}

  /// Returns whether the wait was cut short, by output or by `wakeup` becoming readable.
  bool collect(int wait_ms, int wakeup = -1) {
    std::array<pollfd, 3> waiting{
        {{streams_[0].get(), POLLIN, 0}, {streams_[1].get(), POLLIN, 0}, {wakeup, POLLIN, 0}}};
    if (::poll(waiting.data(), waiting.size(), wait_ms) <= 0) return false;
    for (std::size_t i = 0; i < streams_.size(); ++i) {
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
  Supervisor supervisor = spawn(command, output, errors);
  output.writer.close();
  errors.writer.close();
  OutputCollector collector(std::move(output.reader), std::move(errors.reader));

  Completion completion;
  const auto started = SteadyClock::now();
  auto last_tick = started;
  while (!completion.timed_out_after && !supervisor.has_ended()) {
    collector.collect(100, supervisor.descriptor());
    throw_if_interrupted();
    const auto now = SteadyClock::now();
    if (command.timeout && now - started > *command.timeout) completion.timed_out_after = command.timeout;
    if (command.on_tick && now - last_tick > std::chrono::milliseconds(200)) {
      last_tick = now;
      command.on_tick();
    }
  }
  const int status = supervisor.finish();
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
