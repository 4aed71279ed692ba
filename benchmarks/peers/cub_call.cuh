#pragma once

#include <stdexcept>

#include "benchmarks/peers/race.hpp"
#include "kernels/device/runtime.cuh"

namespace benchgate::peers {

/// Races `ours` against `call(scratch, scratch_bytes)`, an algorithm of CUB, whose scratch is ready
/// beforehand.
template <class Call>
Result race_cub(std::string name, std::string peer, double target, const Timer::Operation& ours, Call call) {
  std::size_t bytes = 0;
  check(call(nullptr, bytes), "CUB failed");
  Buffer<unsigned char> scratch(bytes);
  const Times times = race(ours, [&] { check(call(scratch.data(), bytes), "CUB failed"); });
  return {std::move(name), std::move(peer), times, times.peer / times.ours, target};
}

/// Guards against racing two different jobs.
inline void require_same_count(const Result& result, const Buffer<std::size_t>& ours,
                               const Buffer<int>& peer) {
  if (ours.to_vector().front() != static_cast<std::size_t>(peer.to_vector().front())) {
    throw std::logic_error(result.name + " and " + result.peer + " keep different numbers of elements");
  }
}

}  // namespace benchgate::peers
