#pragma once

#include <memory>
#include <string>

#include "core/model/result.hpp"
#include "verdict/rounds/disturbance_filter.hpp"

namespace benchgate {

/// One NVIDIA GPU, through the management library that comes with the driver. It only ever reads.
class NvmlDevice {
 public:
  /// `gpu` is an index in bus order, or a UUID. Null if there is no driver, or no such GPU.
  static std::unique_ptr<NvmlDevice> open(const std::string& gpu);

  GpuSample sample() const;

  /// With only the device and the driver.
  Testbed identity() const;

 private:
  explicit NvmlDevice(void* handle) : handle_(handle) {}

  void* handle_;
};

}  // namespace benchgate
