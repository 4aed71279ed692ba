// A real Google Benchmark program that reports the times it is told to.
//
//   scripted-benchmark SCRIPT [--benchmark_* flags]
//
// Each line of SCRIPT is "BEHAVIOUR NAME". A behaviour is "error", "crash", "hang", or a time in nanoseconds.
// Of several times with commas between them, each launch takes the next. Each launch that measures adds
// "ROWS REPETITIONS" to the file $LAUNCH_LOG.

#include <algorithm>
#include <chrono>
#include <cstdlib>
#include <fstream>
#include <iostream>
#include <iterator>
#include <random>
#include <set>
#include <sstream>
#include <string>
#include <thread>
#include <vector>

#include <benchmark/benchmark.h>

namespace {

std::set<std::string> rows_run;
std::size_t repetitions_run = 0;

std::size_t earlier_launches() {
  const char* path = std::getenv("LAUNCH_LOG");
  std::ifstream log(path != nullptr ? path : "");
  return std::count(std::istreambuf_iterator<char>(log), {}, '\n');
}

double time_of_this_launch(const std::string& behaviour) {
  static const std::size_t launch = earlier_launches();
  std::vector<double> times;
  std::istringstream list(behaviour);
  for (std::string time; std::getline(list, time, ',');) times.push_back(std::stod(time));
  return times[launch % times.size()];
}

/// Real times never repeat exactly. This is bounded far below any threshold, so it decides no verdict.
double jitter() {
  static std::mt19937 random(std::random_device{}());
  return std::uniform_real_distribution(0.999, 1.001)(random);
}

void act(benchmark::State& state, const std::string& behaviour, const std::string& name) {
  rows_run.insert(name);
  ++repetitions_run;
  if (behaviour == "error" || behaviour == "crash" || behaviour == "hang") {
    std::cerr << "last words of " << name << '\n';
    if (behaviour == "crash") std::abort();
    if (behaviour == "hang") std::this_thread::sleep_for(std::chrono::minutes(10));
    return state.SkipWithError("out of memory");
  }
  const double nanoseconds = time_of_this_launch(behaviour);
  while (state.KeepRunning()) state.SetIterationTime(1e-9 * nanoseconds * jitter());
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
