#include "benchmarks/harness/clocks.hpp"

namespace benchgate::detail {

double time_on_device(const Timer::Operation& operation, int calls) {
  return time_on_host(operation, calls);
}

}  // namespace benchgate::detail
