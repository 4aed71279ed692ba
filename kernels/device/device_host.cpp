// The host as a device: work is done by the time that it is queued, and both storages are ordinary memory.

#include <cstdlib>
#include <cstring>
#include <fstream>
#include <limits>

#include <sys/utsname.h>
#include <unistd.h>

#include "benchgate/device.hpp"
#include "kernels/device/raw_memory.hpp"

namespace benchgate {
namespace {

/// The value of a "key: value" line in a file under /proc, or nothing.
std::string proc_field(const char* path, const std::string& key) {
  std::ifstream file(path);
  for (std::string line; std::getline(file, line);) {
    if (line.compare(0, key.size(), key) != 0) continue;
    const std::size_t value = line.find_first_not_of(" \t:", key.size());
    if (value != std::string::npos) return line.substr(value);
  }
  return {};
}

std::size_t available_bytes() {
  const std::string kibibytes = proc_field("/proc/meminfo", "MemAvailable");
  return kibibytes.empty() ? std::numeric_limits<std::size_t>::max() : std::stoull(kibibytes) * 1024;
}

std::size_t last_level_cache_bytes() {
  constexpr std::size_t assumed = std::size_t{32} << 20;
  const long reported = sysconf(_SC_LEVEL3_CACHE_SIZE);
  return reported > 0 ? static_cast<std::size_t>(reported) : assumed;
}

}  // namespace

DeviceInfo device_info() {
  utsname system{};
  uname(&system);
  const std::string model = proc_field("/proc/cpuinfo", "model name");
#if defined(__clang__)
  const char* compiler = __VERSION__;
#else
  const char* compiler = "GCC " __VERSION__;
#endif
  return {model.empty() ? system.machine : model, std::string(system.sysname) + " " + system.release,
          compiler, last_level_cache_bytes()};
}

Stream stream() {
  return nullptr;
}

void check_launch() {}

void synchronize() {}

void synchronize_device() {}

bool stream_is_idle() {
  return true;
}

void copy_bytes(const void* from, void* to, std::size_t bytes) {
  if (bytes > 0) std::memcpy(to, from, bytes);
}

void set_bytes(void* to, unsigned char value, std::size_t bytes) {
  if (bytes > 0) std::memset(to, value, bytes);
}

void* detail::allocate_raw(std::size_t bytes, Storage /*storage*/) {
  // Linux promises memory that it lacks, and kills the process later. So ask first, and claim the pages now.
  if (bytes > available_bytes()) return nullptr;
  // Whole pages, so that how two buffers collide in the cache does not depend on earlier allocations.
  constexpr std::size_t page_bytes = 4096;
  void* memory = nullptr;
  if (posix_memalign(&memory, page_bytes, bytes) != 0) return nullptr;
  return std::memset(memory, 0, bytes);
}

void detail::free_raw(void* memory, Storage /*storage*/) noexcept {
  std::free(memory);
}

}  // namespace benchgate
