#include <array>
#include <cerrno>
#include <filesystem>
#include <stdexcept>
#include <system_error>

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include "benchmarks/suite/family.hpp"

namespace benchgate::suite {
namespace {

std::string read_to_end(int descriptor) {
  std::string text;
  std::array<char, 4096> chunk{};
  for (ssize_t size = 0; (size = read(descriptor, chunk.data(), chunk.size())) > 0;) {
    text.append(chunk.data(), static_cast<std::size_t>(size));
  }
  return text;
}

/// Runs `program step` to its end. If it fails, throws what it wrote to standard error.
void run_probe(std::string program, std::string step) {
  std::array<int, 2> errors{};
  if (pipe2(errors.data(), O_CLOEXEC) != 0) throw std::system_error(errno, std::generic_category(), "pipe");
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, errors[1], STDERR_FILENO);
  const std::array<char*, 3> arguments{program.data(), step.data(), nullptr};
  pid_t child = 0;
  const int refusal = posix_spawn(&child, program.c_str(), &actions, nullptr, arguments.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  close(errors[1]);
  const std::string complaint = read_to_end(errors[0]);
  close(errors[0]);
  if (refusal != 0) throw std::system_error(refusal, std::generic_category(), "cannot start " + program);

  int status = 0;
  if (waitpid(child, &status, 0) != child || status != 0) {
    throw std::runtime_error(complaint.empty() ? program + " crashed"
                                               : complaint.substr(0, complaint.find_last_not_of('\n') + 1));
  }
}

}  // namespace

const Family latency_family("latency", [] {
  for (const char* step : {"import", "precompile", "ttfp"}) {
    add_benchmark(std::string("latency/") + step, [step](Timer& timer) {
      const auto probe =
          std::filesystem::read_symlink("/proc/self/exe").replace_filename("kernel-latency-probe");
      timer.on_host([&] { run_probe(probe, step); });
    });
  }
});

}  // namespace benchgate::suite
