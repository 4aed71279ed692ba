#include <fstream>

#include "benchgate/device.hpp"
#include "kernels/device/raw_memory.hpp"
#include "kernels/device/runtime.cuh"

namespace benchgate {
namespace {

#if defined(BENCHGATE_BACKEND_HIP)

using Properties = hipDeviceProp_t;
constexpr auto out_of_memory = hipErrorOutOfMemory;
constexpr const char* driver_version_file = "/sys/module/amdgpu/version";

std::string toolkit() {
  return "HIP " + std::to_string(HIP_VERSION_MAJOR) + "." + std::to_string(HIP_VERSION_MINOR);
}

hipError_t allocate_mapped(void** memory, std::size_t bytes) {
  return hipHostMalloc(memory, bytes, hipHostMallocMapped | hipHostMallocCoherent);
}

hipError_t free_mapped(void* memory) {
  return hipHostFree(memory);
}

#else

using Properties = cudaDeviceProp;
constexpr auto out_of_memory = cudaErrorMemoryAllocation;
constexpr const char* driver_version_file = "/sys/module/nvidia/version";

std::string toolkit() {
  return "CUDA " + std::to_string(__CUDACC_VER_MAJOR__) + "." + std::to_string(__CUDACC_VER_MINOR__) + "." +
         std::to_string(__CUDACC_VER_BUILD__);
}

cudaError_t allocate_mapped(void** memory, std::size_t bytes) {
  return cudaHostAlloc(memory, bytes, cudaHostAllocMapped);
}

cudaError_t free_mapped(void* memory) {
  return cudaFreeHost(memory);
}

#endif

/// The runtime knows only which API level the driver offers, so the kernel module's own version comes first.
std::string driver() {
  if (std::string version; std::ifstream(driver_version_file) >> version) return version;
  int level = 0;
  check(GPU(DriverGetVersion)(&level), "cannot read the driver's version");
  return "API " + std::to_string(level);
}

int current_device() {
  int device = 0;
  check(GPU(GetDevice)(&device), "no usable GPU");
  return device;
}

}  // namespace

DeviceInfo device_info() {
  Properties properties{};
  check(GPU(GetDeviceProperties)(&properties, current_device()), "no usable GPU");
  return {properties.name, driver(), toolkit(), static_cast<std::size_t>(properties.l2CacheSize)};
}

Stream stream() {
  // A blocking stream, so that set-up done on the default stream is ordered before the timed work.
  static const auto instance = [] {
    Stream created = nullptr;
    check(GPU(StreamCreate)(&created), "no usable GPU");
    return created;
  }();
  return instance;
}

void check_launch() {
  check(GPU(GetLastError)(), "a kernel launch failed");
}

void synchronize() {
  check(GPU(StreamSynchronize)(stream()), "work on the GPU failed");
}

void synchronize_device() {
  stream();  // Names a missing GPU as the reason, where it is.
  check(GPU(DeviceSynchronize)(), "work on the GPU failed");
}

bool stream_is_idle() {
  const auto status = GPU(StreamQuery)(stream());
  if (status == GPU(ErrorNotReady)) {
    static_cast<void>(GPU(GetLastError)());  // HIP may have kept it as an error.
    return false;
  }
  check(status, "work on the GPU failed");
  return true;
}

void copy_bytes(const void* from, void* to, std::size_t bytes) {
  if (bytes > 0) check(GPU(MemcpyAsync)(to, from, bytes, GPU(MemcpyDefault), stream()), "a copy failed");
}

void set_bytes(void* to, unsigned char value, std::size_t bytes) {
  if (bytes > 0) check(GPU(MemsetAsync)(to, value, bytes, stream()), "a memset failed");
}

void* detail::allocate_raw(std::size_t bytes, Storage storage) {
  stream();  // Names a missing GPU as the reason, where it is.
  void* memory = nullptr;
  const auto status =
      storage == Storage::device ? GPU(Malloc)(&memory, bytes) : allocate_mapped(&memory, bytes);
  if (status == out_of_memory) {
    static_cast<void>(GPU(GetLastError)());
    return nullptr;
  }
  check(status, "an allocation failed");
  return memory;
}

void detail::free_raw(void* memory, Storage storage) noexcept {
  static_cast<void>(storage == Storage::device ? GPU(Free)(memory) : free_mapped(memory));
}

}  // namespace benchgate
