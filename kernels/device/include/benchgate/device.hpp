#pragma once

// The device that kernels run on: a GPU, or with the host back end the CPU itself.
// Nothing here needs a GPU toolkit's headers. None of it is thread-safe.

#include <cstddef>
#include <stdexcept>
#include <string>

#if defined(BENCHGATE_BACKEND_CUDA)
struct CUstream_st;
#elif defined(BENCHGATE_BACKEND_HIP)
struct ihipStream_t;
#elif !defined(BENCHGATE_BACKEND_HOST)
#error "Link the CMake target benchgate::harness, which defines the back end that it was built for."
#elif defined(__CUDACC__) || defined(__HIP__)
#error "The harness would time the host, not the GPU. Enable CUDA or HIP before find_package(benchgate)."
#endif

namespace benchgate {

#if defined(BENCHGATE_BACKEND_CUDA)
using Stream = CUstream_st*;  // cudaStream_t
#elif defined(BENCHGATE_BACKEND_HIP)
using Stream = ihipStream_t*;  // hipStream_t
#else
using Stream = std::nullptr_t;
#endif

/// There is no device, it has too little memory, or work on it failed. Any function here may throw it.
class DeviceError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

struct DeviceInfo {
  std::string name;
  std::string driver;           ///< On the host, the operating system's kernel.
  std::string toolkit;          ///< On the host, the compiler.
  std::size_t cache_bytes = 0;  ///< The last level.
};

DeviceInfo device_info();

/// The one stream that all timed work must be queued on.
Stream stream();

/// Throws if the last kernel launch was refused.
void check_launch();

/// Waits for stream(), and throws if its work failed.
void synchronize();

/// Waits for every stream.
void synchronize_device();

bool stream_is_idle();

/// Queues a copy on stream(). Either side may be ordinary host memory.
void copy_bytes(const void* from, void* to, std::size_t bytes);

/// Queues a memset on stream().
void set_bytes(void* to, unsigned char value, std::size_t bytes);

}  // namespace benchgate
