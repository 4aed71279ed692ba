// Plays CUPTI's part without a GPU. It is compiled against CUPTI's own headers, so the tracer reads real
// layouts. A test tells it what a program does, through the functions at the end.

#include <cstring>
#include <set>
#include <string>

#include <cupti.h>

namespace {

#if CUPTI_API_VERSION >= 130000
using KernelRecord = CUpti_ActivityKernel10;
#else
using KernelRecord = CUpti_ActivityKernel9;
#endif

/// Every record gets this much room.
constexpr std::size_t record_bytes = 256;

CUpti_CallbackFunc callback = nullptr;
CUpti_BuffersCallbackRequestFunc request_buffer = nullptr;
CUpti_BuffersCallbackCompleteFunc complete_buffer = nullptr;
std::set<CUpti_ActivityKind> enabled;
std::uint8_t* buffer = nullptr;
std::size_t buffer_size = 0;
std::size_t used = 0;
std::uint32_t last_call = 0;
std::uint64_t gpu_clock = 1'700'000'000'000'000'000;

void flush() {
  if (buffer != nullptr) complete_buffer(nullptr, 0, buffer, buffer_size, used);
  buffer = nullptr;
  used = 0;
}

void call_driver(const char* function, const void* arguments = nullptr) {
  std::uint64_t own = 0;
  CUresult result = CUDA_SUCCESS;
  CUpti_CallbackData data{};
  data.functionName = function;
  data.functionParams = arguments;
  data.functionReturnValue = &result;
  data.correlationData = &own;
  data.correlationId = ++last_call;
  for (const CUpti_ApiCallbackSite site : {CUPTI_API_ENTER, CUPTI_API_EXIT}) {
    data.callbackSite = site;
    if (callback != nullptr) callback(nullptr, CUPTI_CB_DOMAIN_DRIVER_API, 1, &data);
  }
}

template <typename Record>
void run_on_gpu(Record record, CUpti_ActivityKind kind, std::uint64_t nanoseconds) {
  static_assert(sizeof record <= record_bytes);
  record.kind = kind;
  record.correlationId = last_call;
  record.start = gpu_clock;
  record.end = gpu_clock += nanoseconds;
  if (enabled.count(kind) == 0) return;
  if (used + record_bytes > buffer_size) flush();
  std::size_t most_records = 0;
  if (buffer == nullptr) request_buffer(&buffer, &buffer_size, &most_records);
  std::memcpy(buffer + used, &record, sizeof record);
  used += record_bytes;
}

}  // namespace

CUptiResult cuptiGetVersion(std::uint32_t* version) {
  *version = CUPTI_API_VERSION;
  return CUPTI_SUCCESS;
}

CUptiResult cuptiGetResultString(CUptiResult, const char** text) {
  *text = "CUPTI_ERROR_UNKNOWN";
  return CUPTI_SUCCESS;
}

CUptiResult cuptiSubscribe(CUpti_SubscriberHandle*, CUpti_CallbackFunc function, void*) {
  if (callback != nullptr) return CUPTI_ERROR_MULTIPLE_SUBSCRIBERS_NOT_SUPPORTED;
  callback = function;
  return CUPTI_SUCCESS;
}

CUptiResult cuptiUnsubscribe(CUpti_SubscriberHandle) {
  return CUPTI_SUCCESS;
}

CUptiResult cuptiEnableDomain(std::uint32_t, CUpti_SubscriberHandle, CUpti_CallbackDomain domain) {
  return domain == CUPTI_CB_DOMAIN_DRIVER_API ? CUPTI_SUCCESS : CUPTI_ERROR_INVALID_PARAMETER;
}

CUptiResult cuptiEnableCallback(std::uint32_t, CUpti_SubscriberHandle, CUpti_CallbackDomain domain,
                                CUpti_CallbackId id) {
  const bool is_expected =
      (domain == CUPTI_CB_DOMAIN_RESOURCE && id == CUPTI_CBID_RESOURCE_MODULE_LOADED) ||
      (domain == CUPTI_CB_DOMAIN_RUNTIME_API && id == CUPTI_RUNTIME_TRACE_CBID_cudaDeviceReset_v3020);
  return is_expected ? CUPTI_SUCCESS : CUPTI_ERROR_INVALID_PARAMETER;
}

CUptiResult cuptiActivityRegisterCallbacks(CUpti_BuffersCallbackRequestFunc request,
                                           CUpti_BuffersCallbackCompleteFunc complete) {
  request_buffer = request;
  complete_buffer = complete;
  return CUPTI_SUCCESS;
}

CUptiResult cuptiActivityEnable(CUpti_ActivityKind kind) {
  enabled.insert(kind);
  return CUPTI_SUCCESS;
}

/// Backwards, since CUPTI promises no order.
CUptiResult cuptiActivityGetNextRecord(std::uint8_t* start, std::size_t size, CUpti_Activity** record) {
  std::uint8_t* last = *record == nullptr ? start + size : reinterpret_cast<std::uint8_t*>(*record);
  if (last == start) return CUPTI_ERROR_MAX_LIMIT_REACHED;
  *record = reinterpret_cast<CUpti_Activity*>(last - record_bytes);
  return CUPTI_SUCCESS;
}

CUptiResult cuptiActivityGetNumDroppedRecords(CUcontext, std::uint32_t, std::size_t* dropped) {
  *dropped = 0;
  return CUPTI_SUCCESS;
}

CUptiResult cuptiGetTimestamp(std::uint64_t* time) {
  *time = gpu_clock;
  return CUPTI_SUCCESS;
}

CUptiResult cuptiActivityFlushAll(std::uint32_t) {
  flush();
  return CUPTI_SUCCESS;
}

extern "C" {

void play_kernel(const char* name, int nanoseconds, int grid, int block, int registers, int shared_bytes,
                 int times) {
  // The tracer reads them at exit, after this library's statics have gone.
  static auto& names = *new std::set<std::string>;
  KernelRecord record{};
  record.name = names.emplace(name).first->c_str();
  record.gridX = grid;
  record.blockX = block;
  record.gridY = record.gridZ = record.blockY = record.blockZ = 1;
  record.registersPerThread = registers;
  record.staticSharedMemory = record.dynamicSharedMemory = shared_bytes / 2;
  for (int i = 0; i < times; ++i) {
    call_driver("cuLaunchKernel");
    run_on_gpu(record, CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL, nanoseconds);
  }
}

void play_copy(int nanoseconds, int bytes, int is_between_gpus) {
  call_driver("cuMemcpyAsync");
  if (is_between_gpus != 0) {
    CUpti_ActivityMemcpyPtoP4 record{};
    record.copyKind = CUPTI_ACTIVITY_MEMCPY_KIND_PTOP;
    record.bytes = bytes;
    return run_on_gpu(record, CUPTI_ACTIVITY_KIND_MEMCPY2, nanoseconds);
  }
  CUpti_ActivityMemcpy5 record{};
  record.copyKind = CUPTI_ACTIVITY_MEMCPY_KIND_DTOH;
  record.bytes = bytes;
  run_on_gpu(record, CUPTI_ACTIVITY_KIND_MEMCPY, nanoseconds);
}

void play_memset(int nanoseconds, int bytes) {
  call_driver("cuMemsetD8Async");
  CUpti_ActivityMemset4 record{};
  record.bytes = bytes;
  run_on_gpu(record, CUPTI_ACTIVITY_KIND_MEMSET, nanoseconds);
}

/// What follows runs on another stream, beside the last work.
void play_overlap(int nanoseconds) {
  gpu_clock -= nanoseconds;
}

void play_allocation(CUdeviceptr address, std::size_t bytes) {
  const cuMemAlloc_v2_params arguments{&address, bytes};
  call_driver("cuMemAlloc_v2", &arguments);
}

void play_free(CUdeviceptr address) {
  const cuMemFree_v2_params arguments{address};
  call_driver("cuMemFree_v2", &arguments);
}

/// The GPU is idle meanwhile.
void play_call(const char* function, int nanoseconds) {
  call_driver(function);
  gpu_clock += nanoseconds;
}

void play_event_record(CUevent event) {
  const cuEventRecord_params arguments{event, nullptr};
  call_driver("cuEventRecord", &arguments);
}

void play_event_time(CUevent start, CUevent end) {
  const cuEventElapsedTime_params arguments{nullptr, start, end};
  call_driver("cuEventElapsedTime", &arguments);
}

void play_module(const char* cubin, int size) {
  CUpti_ModuleResourceData module{1, std::size_t(size), cubin};
  CUpti_ResourceData data{};
  data.resourceDescriptor = &module;
  if (callback != nullptr)
    callback(nullptr, CUPTI_CB_DOMAIN_RESOURCE, CUPTI_CBID_RESOURCE_MODULE_LOADED, &data);
}

/// As a profiler in the program does when it stops.
void play_other_profiler() {
  enabled.clear();
}

std::uint64_t play_clock() {
  return gpu_clock;
}
}
