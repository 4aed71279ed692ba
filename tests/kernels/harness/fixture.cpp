// Benchmarks that misbehave, for command_line_test.cpp.

#include <chrono>
#include <thread>

#include "benchgate/harness.hpp"

namespace {

using benchgate::Timer;

void time_sleep(Timer& timer) {
  timer.set_bytes(1000);
  timer.on_host([] { std::this_thread::sleep_for(std::chrono::milliseconds(2)); });
}

}  // namespace

int main(int argc, char** argv) {
  benchgate::add_benchmark("good", time_sleep);
  benchgate::add_benchmark("good too/a!/b=2^4", time_sleep);
  benchgate::add_benchmark("bad/memory", [](Timer&) { benchgate::Buffer<char> huge(std::size_t{1} << 50); });
  benchgate::add_benchmark("bad/untimed", [](Timer&) {});
  benchgate::add_benchmark("bad/once", [repetition = 0](Timer& timer) mutable {
    if (++repetition == 2) throw std::runtime_error("second thoughts");
    time_sleep(timer);
  });
  return benchgate::run_benchmarks(argc, argv);
}
