#pragma once

#include <cstddef>
#include <memory>
#include <type_traits>
#include <vector>

#include "benchgate/device.hpp"

namespace benchgate {

enum class Storage {
  device,
  shared,  ///< Pinned host memory, mapped into the device.
};

namespace detail {

struct Recycle {
  std::size_t bytes = 0;
  Storage storage = Storage::device;
  void operator()(void* memory) const noexcept;
};

using Allocation = std::unique_ptr<void, Recycle>;

Allocation allocate(std::size_t count, std::size_t element_bytes, Storage storage);

}  // namespace detail

/// An array that kernels can address. Its memory is kept for the next buffer of the same size, so only the
/// first costs a call to the driver, and a buffer may be destroyed while stream() still has work on it.
template <class T>
class Buffer {
  static_assert(std::is_trivially_copyable_v<T>);

 public:
  /// The elements are not initialised. Throws DeviceError when memory is short.
  explicit Buffer(std::size_t size, Storage storage = Storage::device)
      : memory_(detail::allocate(size, sizeof(T), storage)), size_(size) {}

  explicit Buffer(const std::vector<T>& values, Storage storage = Storage::device)
      : Buffer(values.size(), storage) {
    copy_bytes(values.data(), data(), bytes());
    synchronize();
  }

  T* data() { return static_cast<T*>(memory_.get()); }
  const T* data() const { return static_cast<const T*>(memory_.get()); }
  std::size_t size() const { return size_; }
  std::size_t bytes() const { return size_ * sizeof(T); }

  /// The contents, once stream() has finished.
  std::vector<T> to_vector() const {
    std::vector<T> values(size_);
    copy_bytes(data(), values.data(), bytes());
    synchronize();
    return values;
  }

 private:
  detail::Allocation memory_;
  std::size_t size_;
};

}  // namespace benchgate
