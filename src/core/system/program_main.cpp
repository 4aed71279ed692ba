#include "core/system/program_main.hpp"

#include <csignal>
#include <cstdio>

#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include "core/system/descriptor.hpp"
#include "core/system/interrupt.hpp"
#include "core/system/job_log.hpp"
#include "core/util/error.hpp"

namespace benchgate {

int run_main(std::string_view program, const std::function<int()>& body) {
  // A reader that leaves early must not stop the clean-up.
  std::signal(SIGPIPE, SIG_IGN);
  const auto complain = [&](const std::exception& error) {
    print_message(fmt::format("{}: {}\n", program, error.what()));
  };
  try {
    return body();
  } catch (const Interrupted& interruption) {
    complain(interruption);
    return 128 + interrupt_signal();
  } catch (const InputError& error) {
    complain(error);
    return exit_bad_input;
  } catch (const std::exception& error) {
    complain(error);
    return exit_error;
  }
}

void print_result(std::string text) {
  // A file is no job's log, and must get the text as it is.
  if (struct stat output{}; ::fstat(STDOUT_FILENO, &output) != 0 || !S_ISREG(output.st_mode))
    text = without_runner_commands(std::move(text));
  const bool written =
      std::fwrite(text.data(), 1, text.size(), stdout) == text.size() && std::fflush(stdout) == 0;
  if (!written && errno != EPIPE) throw_errno("cannot write to standard output");
}

}  // namespace benchgate
