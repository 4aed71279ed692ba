#include "core/system/interrupt.hpp"

#include <algorithm>
#include <atomic>
#include <csignal>
#include <thread>

namespace benchgate {
namespace {

std::atomic<int> received_signal = 0;

}  // namespace

void catch_interrupts() {
  for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
    const auto before = std::signal(signal, [](int number) { received_signal = number; });
    // Under nohup a hang-up must stay ignored.
    if (signal == SIGHUP && before == SIG_IGN) std::signal(signal, SIG_IGN);
  }
}

void sleep_unless_interrupted(std::chrono::milliseconds duration) {
  constexpr std::chrono::milliseconds step(50);
  for (; duration.count() > 0 && received_signal == 0; duration -= step)
    std::this_thread::sleep_for(std::min(step, duration));
  throw_if_interrupted();
}

void throw_if_interrupted() {
  if (received_signal != 0) throw Interrupted();
}

int interrupt_signal() {
  return received_signal;
}

}  // namespace benchgate
