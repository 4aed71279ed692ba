#include "kernels/broadcast/broadcast.hpp"

#include "tests/kernels/support.hpp"

namespace benchgate::kernels {

using Broadcast = DeviceTest;

TEST_F(Broadcast, SetsEveryElementAndNoOther) {
  for_each_size([](std::size_t size, std::size_t skew) {
    const float value = random_values<float>(1).front();
    Poisoned<float> out(size, skew);
    broadcast(on_device, value, out.data(), size);
    EXPECT_TRUE(matches(out.written(), Floats(size, value)));
  });
}

}  // namespace benchgate::kernels
