// The part of NVML that benchgate reads, for a machine with no GPU.
//
// The file $GPU_STATE holds "DRIVER UTILIZATION THROTTLE_BITS", and then each process's id, negative for one
// that draws.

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

int list(int sign, unsigned* count, ProcessInfo* processes) {
  *count = 0;
  for (const int id : State().processes) {
    if (sign * id > 0) processes[(*count)++] = {static_cast<unsigned>(sign * id), 1 << 20, 0, 0};
  }
  return 0;
}

}  // namespace

extern "C" {

int nvmlInit_v2() {
  return 0;
}

int nvmlDeviceGetHandleByIndex_v2(unsigned index, void** device) {
  *device = &device;
  return index == 0 ? 0 : 2;
}

int nvmlDeviceGetName(void* /*device*/, char* name, unsigned length) {
  std::snprintf(name, length, "Stand-in GPU");
  return 0;
}

int nvmlSystemGetDriverVersion(char* version, unsigned length) {
  std::snprintf(version, length, "%s", State().driver.c_str());
  return 0;
}

int nvmlDeviceGetClockInfo(void* /*device*/, int kind, unsigned* clock) {
  *clock = kind == 2 ? 2600 : State().throttles > 1 ? 1200 : 1980;
  return 0;
}

int nvmlDeviceGetTemperature(void* /*device*/, int /*sensor*/, unsigned* temperature) {
  *temperature = 55;
  return 0;
}

int nvmlDeviceGetCurrentClocksThrottleReasons(void* /*device*/, unsigned long long* reasons) {
  *reasons = State().throttles;
  return 0;
}

int nvmlDeviceGetUtilizationRates(void* /*device*/, unsigned* rates) {
  rates[0] = rates[1] = State().utilization;
  return 0;
}

int nvmlDeviceGetComputeRunningProcesses_v3(void* /*device*/, unsigned* count, ProcessInfo* processes) {
  return list(1, count, processes);
}

int nvmlDeviceGetGraphicsRunningProcesses_v3(void* /*device*/, unsigned* count, ProcessInfo* processes) {
  return list(-1, count, processes);
}
}
