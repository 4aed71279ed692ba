#pragma once

#include <memory>
#include <string>

#include "core/model/result.hpp"
#include "verdict/rounds/disturbance_filter.hpp"

namespace benchgate {

/// One NVIDIA GPU or MIG device, through the management library that comes with the driver. It only ever
/// reads.
class NvmlDevice {
 public:
  /// `gpu` is an index in bus order, or a UUID. Null if there is no driver, or no such GPU. A card that is in
  /// MIG mode stands for its first MIG device, since no program can run on the whole of it.
  static std::unique_ptr<NvmlDevice> open(const std::string& gpu);

  GpuSample sample() const;

  /// With only the device and the driver.
  Testbed identity() const;

  /// The driver does not say how busy such a device is, and its clocks and temperature are its card's.
  bool is_mig() const { return card_ != handle_; }

 private:
  explicit NvmlDevice(void* handle);

  void* handle_;
  void* card_ = nullptr;
};

}  // namespace benchgate
