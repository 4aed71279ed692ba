#include "benchmarks/harness/clocks.hpp"

namespace benchgate::detail {

Sampler sample_replayed(const Timer::Operation& operation, int calls) {
  return sample_on_host(operation, calls);
}

Sampler sample_launched(const Timer::Operation& operation, int calls) {
  return sample_on_host(operation, calls);
}

}  // namespace benchgate::detail
