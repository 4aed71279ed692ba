#pragma once

#include <chrono>

#include "benchgate/harness.hpp"

namespace benchgate::detail {

/// The seconds that the device spends on `calls` calls' queued work.
double time_on_device(const Timer::Operation& operation, int calls);

/// The seconds that `calls` calls take to return.
inline double time_on_host(const Timer::Operation& operation, int calls) {
  const auto start = std::chrono::steady_clock::now();
  for (int call = 0; call < calls; ++call) operation();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

}  // namespace benchgate::detail
