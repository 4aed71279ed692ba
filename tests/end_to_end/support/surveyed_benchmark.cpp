// Google Benchmark itself, on the stand-in for a GPU. $ROWS names a file with a line for each benchmark:
// its name, its kernel, that kernel's nanoseconds and grid, and the nanoseconds that its timer reads.

#include <cstdlib>
#include <fstream>
#include <string>

#include <benchmark/benchmark.h>
#include <dlfcn.h>

extern "C" void play_kernel(const char* name, int nanoseconds, int grid, int block, int registers,
                            int shared_bytes, int times);
extern "C" void play_call(const char* function, int nanoseconds);

int main(int count, char** words) {
  const char* tracer = std::getenv("CUDA_INJECTION64_PATH");
  if (tracer != nullptr)
    reinterpret_cast<int (*)()>(dlsym(dlopen(tracer, RTLD_NOW), "InitializeInjection"))();
  std::ifstream file(std::getenv("ROWS"));
  std::string name;
  std::string kernel;
  for (int time = 0, grid = 0, timed = 0; file >> name >> kernel >> time >> grid >> timed;) {
    const auto run = [=](benchmark::State& state) {
      std::ofstream(std::getenv("LAUNCH_LOG"), std::ios::app)
          << name << (tracer != nullptr ? " traced\n" : " timed\n");
      play_kernel("fill", 900'000, 1, 1, 1, 0, 1);
      while (state.KeepRunning()) {
        if (time > 0) play_kernel(kernel.c_str(), time, grid, 256, 32, 0, 1);
        play_call("cuStreamSynchronize", 0);
        // A traced time that counted would show.
        state.SetIterationTime(1e-9 * (timed + (tracer != nullptr ? 500 : 0)));
      }
    };
    benchmark::RegisterBenchmark(name.c_str(), run)->UseManualTime()->Iterations(8);
  }
  benchmark::Initialize(&count, words);
  benchmark::RunSpecifiedBenchmarks();
}
