#pragma once

#include <chrono>
#include <exception>

namespace benchgate {

/// Thrown out of a wait once the program has been asked to stop, so that destructors clean up.
class Interrupted : public std::exception {
 public:
  const char* what() const noexcept override { return "interrupted"; }
};

/// From now on SIGINT, SIGTERM and SIGHUP are recorded instead of ending the program.
void catch_interrupts();

/// The signal that arrived, or 0.
int interrupt_signal();

void throw_if_interrupted();

/// Throws Interrupted.
void sleep_unless_interrupted(std::chrono::milliseconds duration);

}  // namespace benchgate
