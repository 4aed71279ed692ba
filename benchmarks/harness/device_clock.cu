#include <exception>
#include <memory>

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

double time_behind_hold(const std::function<void()>& enqueue) {
  static Buffer<HoldFlags> flags(1, Storage::shared);
  static const auto start = create_event();
  static const auto stop = create_event();
  {
    const Hold hold(flags.data());
    check(GPU(EventRecord)(start, stream()), "cannot record an event");
    enqueue();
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

}  // namespace

Sampler sample_launched(const Timer::Operation& operation, int calls) {
  return [&operation, calls] {
    return time_behind_hold([&] {
      for (int call = 0; call < calls; ++call) operation();
    });
  };
}

#if defined(BENCHGATE_BACKEND_HIP)

// Graphs are experimental in the oldest ROCm that this builds with.
Sampler sample_replayed(const Timer::Operation& operation, int calls) {
  return sample_launched(operation, calls);
}

#else

namespace {

using Graph = std::unique_ptr<CUgraph_st, cudaError_t (*)(cudaGraph_t)>;

Graph record(const Timer::Operation& operation, int calls) {
  // Relaxed, so that the operation may allocate.
  check(cudaStreamBeginCapture(stream(), cudaStreamCaptureModeRelaxed), "cannot record a graph");
  std::exception_ptr failure;
  try {
    for (int call = 0; call < calls; ++call) operation();
  } catch (...) {
    failure = std::current_exception();
  }
  cudaGraph_t recorded = nullptr;
  const cudaError_t status = cudaStreamEndCapture(stream(), &recorded);
  Graph graph(recorded, cudaGraphDestroy);
  check(status,
        "the operation cannot be recorded as a graph. It must queue on benchgate::stream() and never wait; "
        "otherwise see on_host and use_direct_launches");
  if (failure) std::rethrow_exception(failure);
  return graph;
}

}  // namespace

// The gap between ordinary launches is fixed for the life of a process and differs between processes, by
// several percent of a small kernel. Between the nodes of a graph it does not.
Sampler sample_replayed(const Timer::Operation& operation, int calls) {
  cudaGraphExec_t instance = nullptr;
  check(cudaGraphInstantiateWithFlags(&instance, record(operation, calls).get(), 0), "cannot build a graph");
  const std::shared_ptr<CUgraphExec_st> graph(instance, cudaGraphExecDestroy);
  check(cudaGraphUpload(instance, stream()), "cannot upload a graph");
  return [graph] {
    return time_behind_hold([&] { check(cudaGraphLaunch(graph.get(), stream()), "cannot launch a graph"); });
  };
}

#endif

}  // namespace benchgate::detail
