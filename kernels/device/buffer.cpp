#include "benchgate/buffer.hpp"

#include <limits>
#include <map>
#include <string>
#include <utility>

#include "kernels/device/raw_memory.hpp"

namespace benchgate::detail {
namespace {

/// Holds all that the default suite uses, and keeps a sweep over sizes from hoarding the device.
constexpr std::size_t idle_bytes_limit = std::size_t{4} << 30;

class Pool {
 public:
  /// Null when there is too little memory.
  void* take(std::size_t bytes, Storage storage) {
    std::vector<void*>& blocks = idle_[{bytes, storage}];
    if (!blocks.empty()) {
      void* memory = blocks.back();
      blocks.pop_back();
      idle_bytes_ -= bytes;
      return memory;
    }
    if (idle_bytes_ > idle_bytes_limit) free_idle();
    if (void* memory = allocate_raw(bytes, storage)) return memory;
    free_idle();
    return allocate_raw(bytes, storage);
  }

  void put(void* memory, std::size_t bytes, Storage storage) {
    idle_[{bytes, storage}].push_back(memory);
    idle_bytes_ += bytes;
  }

 private:
  void free_idle() {
    for (auto& [kind, blocks] : idle_) {
      for (void* memory : blocks) free_raw(memory, kind.second);
      blocks.clear();
    }
    idle_bytes_ = 0;
  }

  std::map<std::pair<std::size_t, Storage>, std::vector<void*>> idle_;
  std::size_t idle_bytes_ = 0;
};

/// Never destroyed: static buffers may outlive it, and the GPU runtime may be gone by then.
Pool& pool() {
  static auto* const instance = new Pool;
  return *instance;
}

}  // namespace

void Recycle::operator()(void* memory) const noexcept {
  pool().put(memory, bytes, storage);
}

Allocation allocate(std::size_t count, std::size_t element_bytes, Storage storage) {
  if (count == 0) return {nullptr, Recycle{}};
  const bool addressable = count <= std::numeric_limits<std::ptrdiff_t>::max() / element_bytes;
  void* memory = addressable ? pool().take(count * element_bytes, storage) : nullptr;
  if (memory == nullptr) {
    throw DeviceError(std::string("too little ") + (storage == Storage::device ? "device" : "pinned host") +
                      " memory for " + std::to_string(count) + " elements of " +
                      std::to_string(element_bytes) + " bytes");
  }
  return {memory, Recycle{count * element_bytes, storage}};
}

}  // namespace benchgate::detail
