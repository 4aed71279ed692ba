// Races the kernels against a device-to-device copy and against CUB, and prints a Markdown table.
// Exits with 1 if a kernel misses its target.

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <string_view>

#include "benchmarks/peers/race.hpp"

namespace benchgate::peers {
namespace {

Result geometric_mean(const std::vector<Result>& results, const std::string& name) {
  double ours = 0;
  double peer = 0;
  for (const Result& result : results) {
    ours += std::log(result.times.ours);
    peer += std::log(result.times.peer);
  }
  const auto count = static_cast<double>(results.size());
  const Times times{std::exp(ours / count), std::exp(peer / count)};
  return {name, results.front().peer, times, times.peer / times.ours, results.front().target};
}

void print(const Result& result) {
  std::printf("| %s | `%s` | %.1f | %.1f | %.2f | %.2f |\n", result.name.c_str(), result.peer.c_str(),
              result.times.ours * 1e6, result.times.peer * 1e6, result.speed, result.target);
}

bool run(bool every_combination) {
  const DeviceInfo device = device_info();
  std::printf("%s, driver %s, %s\n\n", device.name.c_str(), device.driver.c_str(), device.toolkit.c_str());
  std::puts("| Kernel | Peer | Kernel, µs | Peer, µs | Speed | Target |\n|-|-|-:|-:|-:|-:|");
  std::vector<Result> results = race_against_copy();
  for (const Result& result : race_against_cub()) results.push_back(result);
  const std::vector<Result> combinations = race_unique_by_key();
  results.push_back(geometric_mean(combinations, "unique_by_key, geometric mean"));
  std::for_each(results.begin(), results.end(), print);
  if (every_combination) std::for_each(combinations.begin(), combinations.end(), print);
  return std::all_of(results.begin(), results.end(),
                     [](const Result& result) { return result.speed >= result.target; });
}

}  // namespace
}  // namespace benchgate::peers

int main(int argc, char** argv) {
  const bool every_combination = argc == 2 && std::string_view(argv[1]) == "--every-combination";
  if (argc > 1 && !every_combination) {
    std::fputs("usage: kernel-peers [--every-combination]\n", stderr);
    return 2;
  }
  try {
    return benchgate::peers::run(every_combination) ? 0 : 1;
  } catch (const std::exception& error) {
    std::fprintf(stderr, "kernel-peers: %s\n", error.what());
    return 1;
  }
}
