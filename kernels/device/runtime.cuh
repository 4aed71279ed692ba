#pragma once

// Maps the CUDA and HIP runtimes onto one spelling: GPU(Malloc) is cudaMalloc or hipMalloc.

#include <string>

#include "benchgate/device.hpp"

#if defined(BENCHGATE_BACKEND_HIP)
#include <hip/hip_runtime.h>
#define GPU(name) hip##name
#else
#include <cuda_runtime.h>
#define GPU(name) cuda##name
#endif

namespace benchgate {

/// Throws "`action`: the runtime's reason" unless `status` is success.
inline void check(GPU(Error_t) status, const char* action) {
  if (status == GPU(Success)) return;
  static_cast<void>(GPU(GetLastError)());  // Or the next launch would be blamed too.
  throw DeviceError(std::string(action) + ": " + GPU(GetErrorString)(status));
}

}  // namespace benchgate
