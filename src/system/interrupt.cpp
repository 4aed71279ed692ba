#include "system/interrupt.hpp"

#include <atomic>
#include <csignal>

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

int interrupt_signal() {
  return received_signal;
}

}  // namespace benchgate
