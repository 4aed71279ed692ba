#include <chrono>
#include <thread>
#include <utility>

#include "benchgate/harness.hpp"
#include "tests/kernels/support.hpp"

namespace benchgate {

using Timing = kernels::DeviceTest;

TEST_F(Timing, LeavesOutTheWarmUp) {
  bool first = true;
  Timer timer;
  timer.on_host([&] {
    if (std::exchange(first, false)) std::this_thread::sleep_for(std::chrono::milliseconds(300));
  });
  EXPECT_LT(timer.seconds().value(), 0.1);
}

TEST_F(Timing, CallsALongOperationOnlyTwice) {
  int calls = 0;
  Timer timer;
  timer.on_host([&] {
    ++calls;
    std::this_thread::sleep_for(std::chrono::milliseconds(5));
  });
  EXPECT_EQ(calls, 2);
  EXPECT_GE(timer.seconds().value(), 0.005);
}

TEST_F(Timing, RunsDeviceWorkWithAWarmOrColdCache) {
  for (const bool cold : {false, true}) {
    kernels::Poisoned<std::int64_t> out(1000);
    Timer timer;
    if (cold) timer.use_cold_cache();
    timer.on_device([&] { set_bytes(out.data(), 0, 8000); });
    EXPECT_GT(timer.seconds().value(), 0);
    EXPECT_EQ(out.written(), kernels::Integers(1000, 0));
  }
}

TEST_F(Timing, RecoversFromAnOperationThatThrows) {
  int calls = 0;
  const auto fail_after_warm_up = [&] {
    if (++calls > 1) throw std::runtime_error("no");
  };
  Timer timer;
  EXPECT_THROW(timer.on_device(fail_after_warm_up), std::runtime_error);
  EXPECT_FALSE(timer.seconds());
  timer.on_device([] {});
  EXPECT_TRUE(timer.seconds());
}

TEST(Registration, RefusesARepeatedName) {
  add_benchmark("twice", [](Timer&) {});
  EXPECT_THROW(add_benchmark("twice", [](Timer&) {}), std::invalid_argument);
}

#if !defined(BENCHGATE_BACKEND_HOST)
namespace {

Timer timer_with(bool direct_launches) {
  Timer timer;
  if (direct_launches) timer.use_direct_launches();
  return timer;
}

}  // namespace

TEST_F(Timing, DeviceTimeLeavesOutTheHostsDelays) {
  Buffer<char> out(1000);
  for (const bool direct_launches : {false, true}) {
    Timer timer = timer_with(direct_launches);
    timer.on_device([&] {
      std::this_thread::sleep_for(std::chrono::milliseconds(20));
      set_bytes(out.data(), 0, out.bytes());
    });
    EXPECT_LT(timer.seconds().value(), 0.01);
  }
}

TEST_F(Timing, WaitingForTheStreamFailsInsteadOfHanging) {
  for (const bool direct_launches : {false, true}) {
    try {
      timer_with(direct_launches).on_device(synchronize);
      ADD_FAILURE() << "the wait was timed";
    } catch (const DeviceError& error) {
      EXPECT_NE(std::string(error.what()).find("on_host"), std::string::npos) << error.what();
    }
    EXPECT_NO_THROW(synchronize());
  }
}
#endif

}  // namespace benchgate
