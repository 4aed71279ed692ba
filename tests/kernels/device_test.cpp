#include <limits>

#include "kernels/launch/launch.hpp"
#include "tests/kernels/support.hpp"

namespace benchgate::kernels {

using Device = DeviceTest;

TEST_F(Device, CopiesInEveryDirectionAndStorage) {
  for_each_size([](std::size_t size, std::size_t /*skew*/) {
    const Floats values = random_values<float>(size);
    for (const Storage storage : {Storage::device, Storage::shared}) {
      const Buffer<float> uploaded(values, storage);
      Poisoned<float> copy(size);
      copy_bytes(uploaded.data(), copy.data(), uploaded.bytes());
      EXPECT_TRUE(matches(copy.written(), values));
    }
  });
}

TEST_F(Device, ReusesFreedMemoryButNeverLiveMemory) {
  const float* first = Buffer<float>(77).data();
  const Buffer<float> second(77);
  EXPECT_EQ(second.data(), first);
  EXPECT_NE(Buffer<float>(77).data(), first);
}

TEST_F(Device, IsIdleAfterALaunchAndAWait) {
  launch_empty(on_device);
  synchronize_device();
  EXPECT_TRUE(stream_is_idle());
}

TEST_F(Device, RefusesASizeThatOverflows) {
  EXPECT_THROW(Buffer<float>(std::numeric_limits<std::size_t>::max() / 4 + 2), DeviceError);
}

}  // namespace benchgate::kernels
