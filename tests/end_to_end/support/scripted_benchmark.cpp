// A real Google Benchmark program that reports the times it is told to.
//
//   scripted-benchmark SCRIPT [--benchmark_* flags]
//
// Each line of SCRIPT is "BEHAVIOUR NAME". A behaviour is a time in nanoseconds, reported with 0.1% of noise,
// or "noisy", "error", "crash" or "hang". Each launch that measures adds "ROWS REPETITIONS" to the file
// $LAUNCH_LOG.

#include <chrono>
#include <cstdlib>
#include <fstream>
#include <iostream>
#include <random>
#include <set>
#include <string>
#include <thread>

#include <benchmark/benchmark.h>

namespace {

std::set<std::string> rows_run;
std::size_t repetitions_run = 0;

void act(benchmark::State& state, const std::string& behaviour, const std::string& name) {
  static std::mt19937 random(std::random_device{}());
  // One draw for the whole process, so that repetitions do not average it away.
  static const double luck = std::uniform_real_distribution(1.0, 3.0)(random);
  rows_run.insert(name);
  ++repetitions_run;
  if (behaviour == "error" || behaviour == "crash" || behaviour == "hang") {
    std::cerr << "last words of " << name << '\n';
    if (behaviour == "crash") std::abort();
    if (behaviour == "hang") std::this_thread::sleep_for(std::chrono::minutes(10));
    return state.SkipWithError("out of memory");
  }
  const double nanoseconds = behaviour == "noisy" ? 1000 * luck : std::stod(behaviour);
  while (state.KeepRunning()) {
    state.SetIterationTime(1e-9 * nanoseconds * std::uniform_real_distribution(0.999, 1.001)(random));
  }
}

}  // namespace

int main(int argc, char** argv) {
  benchmark::Initialize(&argc, argv);
  if (argc != 2) return 2;
  std::ifstream script(argv[1]);
  for (std::string behaviour, name; script >> behaviour && std::getline(script >> std::ws, name);) {
    benchmark::RegisterBenchmark(name.c_str(), act, behaviour, name)->UseManualTime()->Iterations(1);
  }
  benchmark::RunSpecifiedBenchmarks();
  if (const char* log = std::getenv("LAUNCH_LOG"); log != nullptr && !rows_run.empty()) {
    std::ofstream(log, std::ios::app) << rows_run.size() << ' ' << repetitions_run << '\n';
  }
}
