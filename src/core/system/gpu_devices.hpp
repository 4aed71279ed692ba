#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/model/job.hpp"
#include "core/system/files.hpp"

namespace benchgate {

/// A slice of an NVIDIA card.
inline bool is_mig_device(const std::string& gpu) {
  return gpu.starts_with("MIG-");
}

/// The device files that a program needs to use these GPUs and no others. A GPU is an index in bus order
/// among those that this process may open, or a UUID. `root` holds dev, proc and sys.
std::vector<fs::path> gpu_devices(const std::vector<std::string>& gpus, std::optional<Vendor> vendor,
                                  const fs::path& root = "/");

/// The index of a GPU that is named by NVIDIA's UUID. Any other name is returned as it is.
std::string gpu_index(const std::string& gpu, const fs::path& root = "/");

}  // namespace benchgate
