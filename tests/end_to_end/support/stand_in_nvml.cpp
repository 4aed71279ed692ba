// The part of NVML that benchgate reads, for a machine with no GPU.
//
// The file $GPU_STATE holds "DRIVER UTILIZATION THROTTLE_BITS", and then each process's id, negative for one
// that draws. With $GPU_MIG set, the card has one MIG device, in its second place. Each sample adds a byte to
// the file $GPU_STATE.samples.

#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <string>
#include <vector>

namespace {

struct State {
  State() {
    std::ifstream file(std::getenv("GPU_STATE"));
    file >> driver >> utilization >> throttles;
    for (int id = 0; file >> id;) processes.push_back(id);
  }

  std::string driver;
  unsigned utilization = 0;
  unsigned long long throttles = 0;
  std::vector<int> processes;
};

struct ProcessInfo {
  unsigned id;
  unsigned long long memory;
  unsigned gpu_instance;
  unsigned compute_instance;
};

enum Code { success = 0, invalid_argument = 2, not_supported = 3, no_permission = 4, not_found = 6 };

char card;
char mig_device;

bool has_mig() {
  return std::getenv("GPU_MIG") != nullptr;
}

int list(void* device, int sign, unsigned* count, ProcessInfo* processes) {
  if (has_mig() && device == &card) return no_permission;
  *count = 0;
  for (const int id : State().processes) {
    if (sign * id > 0) processes[(*count)++] = {static_cast<unsigned>(sign * id), 1 << 20, 0, 0};
  }
  return success;
}

}  // namespace

extern "C" {

int nvmlInit_v2() {
  return success;
}

int nvmlDeviceGetHandleByIndex_v2(unsigned index, void** device) {
  *device = &card;
  return index == 0 ? success : invalid_argument;
}

int nvmlDeviceGetHandleByUUID(const char* uuid, void** device) {
  *device = &mig_device;
  return has_mig() && std::string(uuid) == "MIG-1" ? success : not_found;
}

int nvmlDeviceGetMaxMigDeviceCount(void* device, unsigned* count) {
  if (device != &card) return invalid_argument;
  *count = has_mig() ? 7 : 0;
  return success;
}

int nvmlDeviceGetMigDeviceHandleByIndex(void* /*device*/, unsigned index, void** found) {
  *found = &mig_device;
  return index == 1 ? success : not_found;
}

int nvmlDeviceGetDeviceHandleFromMigDeviceHandle(void* device, void** parent) {
  if (device != &mig_device) return invalid_argument;
  *parent = &card;
  return success;
}

int nvmlDeviceGetName(void* /*device*/, char* name, unsigned length) {
  std::snprintf(name, length, "Stand-in GPU");
  return success;
}

int nvmlSystemGetDriverVersion(char* version, unsigned length) {
  std::snprintf(version, length, "%s", State().driver.c_str());
  return success;
}

int nvmlDeviceGetClockInfo(void* device, int kind, unsigned* clock) {
  if (device != &card) return invalid_argument;
  *clock = kind == 2 ? 2600 : State().throttles > 1 ? 1200 : 1980;
  return success;
}

int nvmlDeviceGetTemperature(void* device, int /*sensor*/, unsigned* temperature) {
  if (device != &card) return invalid_argument;
  *temperature = 55;
  return success;
}

int nvmlDeviceGetCurrentClocksThrottleReasons(void* device, unsigned long long* reasons) {
  if (device != &card) return invalid_argument;
  *reasons = State().throttles;
  std::ofstream(std::getenv("GPU_STATE") + std::string(".samples"), std::ios::app) << '.';
  return success;
}

int nvmlDeviceGetUtilizationRates(void* /*device*/, unsigned* rates) {
  if (has_mig()) return not_supported;
  rates[0] = rates[1] = State().utilization;
  return success;
}

int nvmlDeviceGetComputeRunningProcesses_v3(void* device, unsigned* count, ProcessInfo* processes) {
  return list(device, 1, count, processes);
}

int nvmlDeviceGetGraphicsRunningProcesses_v3(void* device, unsigned* count, ProcessInfo* processes) {
  return list(device, -1, count, processes);
}
}
