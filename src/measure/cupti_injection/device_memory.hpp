#pragma once

#include <algorithm>
#include <cstdint>
#include <string_view>
#include <unordered_map>

namespace benchgate::tracer {

/// Follows how much of the GPU's memory a process has asked the driver for.
class DeviceMemory {
 public:
  /// For a call that has succeeded. `arguments` are its own, each of which has 64 bits.
  void on_call(std::string_view function, const void* const* arguments) {
    const auto number = [&](int i) { return reinterpret_cast<std::uintptr_t>(arguments[i]); };
    const auto result = [&](int i) { return *static_cast<const std::uint64_t*>(arguments[i]); };
    if (arguments == nullptr || function.find("Host") != std::string_view::npos) return;
    if (function.starts_with("cuMemFree") || function.starts_with("cuMemRelease")) {
      if (const auto freed = sizes_.extract(number(0))) held_ -= freed.mapped();
    } else {
      held_ += sizes_[result(0)] =
          function.starts_with("cuMemAllocPitch") ? result(1) * number(3) : number(1);
      peak_ = std::max(peak_, held_);
    }
  }

  std::uint64_t peak_bytes() const { return peak_; }

 private:
  /// By address or handle.
  std::unordered_map<std::uint64_t, std::uint64_t> sizes_;
  std::uint64_t held_ = 0;
  std::uint64_t peak_ = 0;
};

}  // namespace benchgate::tracer
