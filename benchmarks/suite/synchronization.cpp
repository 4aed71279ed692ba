#include "benchmarks/suite/family.hpp"
#include "kernels/launch/launch.hpp"

namespace benchgate::suite {
namespace {

void poll_then_wait() {
  if (!stream_is_idle()) synchronize();
}

void add_wait(const std::string& name, void (*wait)()) {
  add_benchmark("synchronization/" + name, [wait](Timer& timer) {
    // What waiting on an idle stream costs depends on the last thing that the stream did.
    kernels::launch_empty(kernels::on_device);
    timer.on_host(wait);
  });
}

}  // namespace

const Family synchronization_family(default_suite, [] {
  add_wait("stream/blocking", synchronize);
  add_wait("stream/nonblocking", poll_then_wait);
  add_wait("context/device", synchronize_device);
});

}  // namespace benchgate::suite
