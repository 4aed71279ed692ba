#pragma once

#include <chrono>
#include <functional>

#include "benchgate/harness.hpp"

namespace benchgate::detail {

/// Each call takes one sample: the seconds for a fixed number of calls of an operation, which must outlive
/// it.
using Sampler = std::function<double()>;

/// Device time for the work that the calls queue, which is recorded once and replayed.
Sampler sample_replayed(const Timer::Operation& operation, int calls);

/// Device time for the work that the calls queue, made anew for each sample.
Sampler sample_launched(const Timer::Operation& operation, int calls);

/// The time that the calls take to return.
inline Sampler sample_on_host(const Timer::Operation& operation, int calls) {
  return [&operation, calls] {
    const auto start = std::chrono::steady_clock::now();
    for (int call = 0; call < calls; ++call) operation();
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  };
}

}  // namespace benchgate::detail
