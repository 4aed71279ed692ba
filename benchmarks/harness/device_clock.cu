#include "benchmarks/harness/clocks.hpp"
#include "kernels/device/runtime.cuh"

namespace benchgate::detail {

/// In memory that the host and the device both see.
struct HoldFlags {
  int released;
  int timed_out;
};

/// Blocks the stream until the host releases it. It gives up after a few seconds, or an operation that waits
/// for the stream would hang the GPU.
__global__ void hold_stream_kernel(volatile HoldFlags* flags) {
  constexpr long long patience_cycles = 5'000'000'000;
  const long long start = clock64();
  while (flags->released == 0) {
    if (clock64() - start > patience_cycles) {
      flags->timed_out = 1;
      return;
    }
  }
}

namespace {

class Hold {
 public:
  explicit Hold(volatile HoldFlags* flags) : flags_(flags) {
    flags_->released = 0;
    flags_->timed_out = 0;
    hold_stream_kernel<<<1, 1, 0, stream()>>>(flags_);
    check_launch();
  }
  Hold(const Hold&) = delete;
  Hold& operator=(const Hold&) = delete;
  ~Hold() { flags_->released = 1; }

 private:
  volatile HoldFlags* flags_;
};

GPU(Event_t) create_event() {
  GPU(Event_t) event = nullptr;
  check(GPU(EventCreate)(&event), "cannot create an event");
  return event;
}

}  // namespace

double time_on_device(const Timer::Operation& operation, int calls) {
  static Buffer<HoldFlags> flags(1, Storage::shared);
  static const auto start = create_event();
  static const auto stop = create_event();
  {
    const Hold hold(flags.data());
    check(GPU(EventRecord)(start, stream()), "cannot record an event");
    for (int call = 0; call < calls; ++call) operation();
    check(GPU(EventRecord)(stop, stream()), "cannot record an event");
  }
  synchronize();
  if (flags.data()->timed_out != 0) {
    throw DeviceError("the operation waited for the held stream; time it with on_host instead of on_device");
  }
  float milliseconds = 0;
  check(GPU(EventElapsedTime)(&milliseconds, start, stop), "cannot read an event");
  return milliseconds / 1e3;
}

}  // namespace benchgate::detail
