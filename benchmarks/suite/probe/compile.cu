#include <cstdlib>

#include "benchmarks/suite/probe/compile.hpp"
#include "kernels/device/runtime.cuh"

#if defined(BENCHGATE_BACKEND_HIP)
#include <hip/hiprtc.h>
#define RTC(name) hiprtc##name
#else
#include <nvrtc.h>
#define RTC(name) nvrtc##name
#endif

namespace benchgate::suite {
namespace {

std::string architecture_option() {
#if defined(BENCHGATE_BACKEND_HIP)
  hipDeviceProp_t properties{};
  check(hipGetDeviceProperties(&properties, 0), "no usable GPU");
  return std::string("--gpu-architecture=") + properties.gcnArchName;
#else
  cudaDeviceProp properties{};
  check(cudaGetDeviceProperties(&properties, 0), "no usable GPU");
  return "--gpu-architecture=sm_" + std::to_string(10 * properties.major + properties.minor);
#endif
}

void check_compiler(RTC(Result) result) {
  if (result != RTC(Result){}) {
    throw DeviceError(std::string("run-time compilation failed: ") + RTC(GetErrorString)(result));
  }
}

}  // namespace

void compile_at_run_time() {
  // Every process must really compile.
  setenv("CUDA_CACHE_DISABLE", "1", 1);
  setenv("AMD_COMGR_CACHE", "0", 1);

  const char* source = R"(extern "C" __global__ void scale(float* x) { x[threadIdx.x] *= 2; })";
  const std::string architecture = architecture_option();
  const char* option = architecture.c_str();
  RTC(Program) program = nullptr;
  check_compiler(RTC(CreateProgram)(&program, source, "scale.cu", 0, nullptr, nullptr));
  check_compiler(RTC(CompileProgram)(program, 1, &option));
  check_compiler(RTC(DestroyProgram)(&program));
}

}  // namespace benchgate::suite
