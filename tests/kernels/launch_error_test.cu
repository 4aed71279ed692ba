#include "benchgate/harness.hpp"
#include "kernels/device/runtime.cuh"
#include "tests/kernels/support.hpp"

namespace benchgate::kernels {

__global__ void idle_kernel() {}

using LaunchError = DeviceTest;

TEST_F(LaunchError, FailsTheTimingEvenIfTheOperationDoesNotCheck) {
  constexpr unsigned too_many_threads = 4096;
  try {
    Timer().on_device([] { idle_kernel<<<1, too_many_threads, 0, stream()>>>(); });
    FAIL() << "the launch was timed";
  } catch (const DeviceError& error) {
    EXPECT_EQ(std::string(error.what()).rfind("a kernel launch failed: ", 0), 0U) << error.what();
  }
  EXPECT_NO_THROW(Timer().on_device([] { idle_kernel<<<1, 1, 0, stream()>>>(); }));
}

}  // namespace benchgate::kernels
