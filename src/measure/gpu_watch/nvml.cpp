#include "measure/gpu_watch/nvml.hpp"

#include <algorithm>
#include <array>
#include <cstdint>

#include <dlfcn.h>

#include "core/util/text.hpp"

namespace benchgate {
namespace {

/// Loaded once and never unloaded, so that benchgate needs no toolkit to build and no driver to start.
void* nvml_library() {
  static void* const library = ::dlopen("libnvidia-ml.so.1", RTLD_NOW | RTLD_LOCAL);
  return library;
}

/// The arguments must have exactly the types that NVML documents. False if it fails or is missing.
template <typename... Arguments>
bool nvml_call(const char* name, Arguments... arguments) {
  void* const function = nvml_library() == nullptr ? nullptr : ::dlsym(nvml_library(), name);
  return function != nullptr && reinterpret_cast<int (*)(Arguments...)>(function)(arguments...) == 0;
}

/// nvmlProcessInfo_t, as versions 2 and 3 of the functions fill it.
struct NvmlProcess {
  unsigned id = 0;
  std::uint64_t memory = 0;
  unsigned gpu_instance = 0;
  unsigned compute_instance = 0;
};

/// nvmlUtilization_t
struct NvmlUtilization {
  unsigned gpu = 0;
  unsigned memory = 0;
};

/// `kind` is Compute or Graphics.
std::vector<unsigned> nvml_processes(void* device, const std::string& kind) {
  constexpr unsigned most_processes = 256;
  for (const char* version : {"_v3", "_v2"}) {
    // Twice the room, because one series of drivers wrote longer records.
    std::vector<NvmlProcess> found(std::size_t{2} * most_processes);
    unsigned count = most_processes;
    if (!nvml_call(("nvmlDeviceGet" + kind + "RunningProcesses" + version).c_str(), device, &count,
                   found.data()))
      continue;
    std::vector<unsigned> ids(std::min(count, most_processes));
    for (std::size_t i = 0; i < ids.size(); ++i) ids[i] = found[i].id;
    return ids;
  }
  return {};
}

std::set<Throttle> nvml_throttles(void* device) {
  // The other bits say that the GPU is idle, or that it runs at clocks that somebody chose.
  constexpr auto bits =
      std::to_array<std::pair<std::uint64_t, Throttle>>({{0x04, Throttle::power_limit},
                                                         {0x08, Throttle::hardware_slowdown},
                                                         {0x20, Throttle::thermal},
                                                         {0x40, Throttle::thermal},
                                                         {0x80, Throttle::power_brake}});
  std::uint64_t mask = 0;
  if (!nvml_call("nvmlDeviceGetCurrentClocksEventReasons", device, &mask))
    nvml_call("nvmlDeviceGetCurrentClocksThrottleReasons", device, &mask);
  std::set<Throttle> reasons;
  for (const auto& [bit, reason] : bits) {
    if ((mask & bit) != 0) reasons.insert(reason);
  }
  return reasons;
}

/// The device itself, unless it is a card with MIG devices.
void* first_mig_device(void* device) {
  unsigned places = 0;
  nvml_call("nvmlDeviceGetMaxMigDeviceCount", device, &places);
  for (unsigned place = 0; place < places; ++place) {
    if (void* found = nullptr; nvml_call("nvmlDeviceGetMigDeviceHandleByIndex", device, place, &found))
      return found;
  }
  return device;
}

}  // namespace

NvmlDevice::NvmlDevice(void* handle) : handle_(first_mig_device(handle)) {
  if (!nvml_call("nvmlDeviceGetDeviceHandleFromMigDeviceHandle", handle_, &card_)) card_ = handle_;
}

std::unique_ptr<NvmlDevice> NvmlDevice::open(const std::string& gpu) {
  static const bool started = nvml_call("nvmlInit_v2");
  if (!started) return nullptr;
  void* handle = nullptr;
  const auto index = parse_number(trim(gpu));
  const bool found =
      index ? *index >= 0 && *index < 1024 &&
                  nvml_call("nvmlDeviceGetHandleByIndex_v2", static_cast<unsigned>(*index), &handle)
            : nvml_call("nvmlDeviceGetHandleByUUID", gpu.c_str(), &handle);
  return std::unique_ptr<NvmlDevice>(found ? new NvmlDevice(handle) : nullptr);
}

GpuSample NvmlDevice::sample() const {
  constexpr int sm_clock = 1;
  constexpr int memory_clock = 2;
  constexpr int die_sensor = 0;
  GpuSample sample;
  nvml_call("nvmlDeviceGetClockInfo", card_, sm_clock, &sample.state.sm_clock);
  nvml_call("nvmlDeviceGetClockInfo", card_, memory_clock, &sample.state.memory_clock);
  nvml_call("nvmlDeviceGetTemperature", card_, die_sensor, &sample.state.temperature);
  sample.state.throttles = nvml_throttles(card_);
  if (NvmlUtilization rates; nvml_call("nvmlDeviceGetUtilizationRates", handle_, &rates))
    sample.utilization = rates.gpu;
  const std::vector<unsigned> drawing = nvml_processes(handle_, "Graphics");
  for (const unsigned id : drawing) sample.processes.push_back({id, true});
  for (const unsigned id : nvml_processes(handle_, "Compute")) {
    // A browser or a compositor is on both lists.
    if (std::ranges::find(drawing, id) == drawing.end()) sample.processes.push_back({id, false});
  }
  return sample;
}

Testbed NvmlDevice::identity() const {
  constexpr unsigned longest = 255;
  std::array<char, longest + 1> device{};
  std::array<char, longest + 1> driver{};
  nvml_call("nvmlDeviceGetName", handle_, device.data(), longest);
  nvml_call("nvmlSystemGetDriverVersion", driver.data(), longest);
  return {.device = device.data(), .driver = driver.data()};
}

}  // namespace benchgate
