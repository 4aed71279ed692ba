#include <benchgate/harness.hpp>

constexpr int size = 1 << 22;
// To see a regression, make this 3. The result stays the same.
constexpr int passes = 1;

#if defined(__CUDACC__)
__global__ void negate_kernel(float* x) {
  x[blockIdx.x * blockDim.x + threadIdx.x] *= -1;
}

void negate(float* x) {
  negate_kernel<<<size / 256, 256, 0, benchgate::stream()>>>(x);
}
#else
[[gnu::noinline]] void negate(float* x) {
  for (int i = 0; i < size; ++i) x[i] *= -1;
}
#endif

int main(int argc, char** argv) {
  benchgate::add_benchmark("negate", [](benchgate::Timer& timer) {
    benchgate::Buffer<float> x(std::vector<float>(size, 1));
    timer.set_bytes(2 * x.bytes());
    timer.on_device([&] {
      for (int pass = 0; pass < passes; ++pass) negate(x.data());
    });
  });
  return benchgate::run_benchmarks(argc, argv);
}
