// The fresh process whose whole life a latency benchmark times.

#include <iostream>
#include <string_view>

#include "benchgate/device.hpp"
#include "benchmarks/suite/probe/compile.hpp"
#include "kernels/launch/launch.hpp"

int main(int argc, char** argv) {
  const std::string_view step = argc == 2 ? argv[1] : "";
  try {
    if (step == "import") {
      benchgate::synchronize();  // The first use of the stream starts the runtime.
    } else if (step == "precompile") {
      benchgate::suite::compile_at_run_time();
    } else if (step == "ttfp") {
      benchgate::kernels::launch_empty(benchgate::kernels::on_device);
      benchgate::synchronize();
    } else {
      std::cerr << "usage: kernel-latency-probe import|precompile|ttfp\n";
      return 2;
    }
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
  }
  return 0;
}
