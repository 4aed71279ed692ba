#include "core/system/gpu_devices.hpp"

#include <gmock/gmock.h>

namespace benchgate::test {
namespace {

TEST(GpuDevices, OnlyTheAssignedCardIsShown) {
  const TemporaryFolder root;
  const auto add = [&](const fs::path& file, const std::string& text = "") {
    fs::create_directories((root.path() / file).parent_path());
    write_file_atomically(root.path() / file, text);
  };
  for (const char* name :
       {"nvidia2", "nvidia10", "nvidiactl", "nvidia-uvm", "kfd", "dri/renderD128", "dri/renderD129"})
    add(fs::path("dev") / name);
  add("proc/driver/nvidia/gpus/0000:17:00.0/information", "GPU UUID: \t GPU-aa\nDevice Minor: \t 10\n");
  add("proc/driver/nvidia/gpus/0000:65:00.0/information", "GPU UUID: \t GPU-bb\nDevice Minor: \t 2\n");
  add("sys/class/drm/renderD128/device/vendor", "0x8086\n");
  add("sys/class/drm/renderD129/device/vendor", "0x1002\n");
  const auto shown = [&](const std::string& gpu, std::optional<Vendor> vendor) {
    std::string names;
    for (const fs::path& file : gpu_devices({gpu}, vendor, root.path()))
      names += file.filename().string() + ' ';
    return names;
  };
  EXPECT_EQ(shown("0", Vendor::nvidia), "nvidia10 nvidiactl nvidia-uvm ");
  EXPECT_EQ(shown("0", Vendor::amd), "renderD129 kfd ");
  EXPECT_EQ(shown("1", {}), "nvidia2 nvidiactl nvidia-uvm ");
  EXPECT_EQ(shown("GPU-bb", {}), shown("1", {}));
  EXPECT_EQ(shown("2", {}), "");
  add("sys/class/drm/renderD129/device/unique_id", "5c3a\n");
  EXPECT_EQ(shown("GPU-5c3a", {}), "renderD129 kfd ");
  for (const auto& [slice, minor] : {std::pair("gi1", "282"), {"gi1/ci0", "283"}, {"gi2", "291"}})
    add(fs::path("proc/driver/nvidia/capabilities/gpu2/mig") / slice / "access",
        std::string("DeviceFileMinor: ") + minor);
  for (const char* name : {"nvidia-cap1", "nvidia-cap282", "nvidia-cap283"})
    add(fs::path("dev/nvidia-caps") / name);
  EXPECT_EQ(shown("MIG-cc", {}), "nvidia-cap282 nvidia-cap283 nvidia2 nvidiactl nvidia-uvm ");
  EXPECT_EQ(gpu_index("GPU-b", root.path()), "1");
  EXPECT_EQ(gpu_index("3", root.path()), "3");
}

}  // namespace
}  // namespace benchgate::test
