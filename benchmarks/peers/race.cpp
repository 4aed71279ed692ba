#include "benchmarks/peers/race.hpp"

#include <algorithm>
#include <array>

namespace benchgate::peers {

Times race(const Timer::Operation& ours, const Timer::Operation& peer) {
  const auto time = [](const Timer::Operation& operation) {
    Timer timer;
    timer.use_cold_cache();
    timer.use_direct_launches();  // A large copy is slower in a graph, which would flatter the kernels.
    timer.on_device(operation);
    return timer.seconds().value();
  };
  constexpr std::size_t turns = 5;
  std::array<double, turns> our_seconds{};
  std::array<double, turns> peer_seconds{};
  for (std::size_t turn = 0; turn < turns; ++turn) {
    our_seconds[turn] = time(ours);
    peer_seconds[turn] = time(peer);
  }
  std::sort(our_seconds.begin(), our_seconds.end());
  std::sort(peer_seconds.begin(), peer_seconds.end());
  return {our_seconds[turns / 2], peer_seconds[turns / 2]};
}

}  // namespace benchgate::peers
