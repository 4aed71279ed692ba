#include "kernels/launch/launch.hpp"

#include "benchmarks/suite/family.hpp"

namespace benchgate::suite {

const Family launch_family(default_suite, [] {
  add_benchmark("kernel/launch",
                [](Timer& timer) { timer.on_host([] { kernels::launch_empty(kernels::on_device); }); });
});

}  // namespace benchgate::suite
