// The CUDA driver loads this library into a measured program, through CUDA_INJECTION64_PATH. Each process
// that works on the GPU gets a folder in $BENCHGATE_TRACE_FOLDER, and writes its trace there when it exits.

#include <algorithm>
#include <atomic>
#include <chrono>
#include <cstdlib>
#include <mutex>
#include <unordered_map>
#include <utility>

#include <unistd.h>

#include "measure/cupti_injection/cupti_loader.hpp"
#include "measure/cupti_injection/recording.hpp"

namespace benchgate::tracer {
namespace {

enum class CallKind {
  other,
  launch,
  other_work,
  capture,
  synchronisation,
  allocation,
  event_record,
  event_time
};

CallKind kind_of_call(std::string_view name) {
  const auto starts = [&](std::initializer_list<std::string_view> prefixes) {
    return std::ranges::any_of(prefixes, [&](std::string_view prefix) { return name.starts_with(prefix); });
  };
  if (starts({"cuLaunchKernel", "cuLaunchCooperativeKernel"})) return CallKind::launch;
  if (starts({"cuGraphLaunch", "cuMemcpy", "cuMemset"})) return CallKind::other_work;
  if (starts({"cuStreamBeginCapture"})) return CallKind::capture;
  if (starts({"cuCtxSynchronize", "cuStreamSynchronize", "cuEventSynchronize"}))
    return CallKind::synchronisation;
  if (starts(
          {"cuMemAlloc", "cuMemFree", "cuMemHostAlloc", "cuMemHostRegister", "cuMemCreate", "cuMemRelease"}))
    return CallKind::allocation;
  if (starts({"cuEventRecord"})) return CallKind::event_record;
  return starts({"cuEventElapsedTime"}) ? CallKind::event_time : CallKind::other;
}

std::string_view direction_name(std::uint8_t direction) {
  // CUPTI's numbers. It tells CUDA arrays from other memory on the device, which a reader need not.
  switch (direction) {
    case 1:
    case 3:
      return "host to device";
    case 2:
    case 4:
      return "device to host";
    case 9:
      return "host to host";
    default:
      return "device to device";
  }
}

std::uint64_t now() {
  return std::chrono::nanoseconds(std::chrono::steady_clock::now().time_since_epoch()).count();
}

/// CUPTI calls it from the program's threads and from its own.
class Tracer {
 public:
  explicit Tracer(std::filesystem::path parent) : parent_(std::move(parent)) {}

  cupti::Functions cupti{};

  void on_call(const cupti::Call& call) {
    const CallKind kind = kind_of_call(call.function);
    if (kind == CallKind::other) return;
    if (call.is_exit == 0) {
      *call.own_data = now();
      return;
    }
    const std::uint64_t duration = now() - *call.own_data;
    if (*call.result != 0) return;
    const std::lock_guard lock(mutex_);
    if (kind == CallKind::launch || kind == CallKind::other_work) make_folder();
    launches_ += kind == CallKind::launch ? 1 : 0;
    has_captured_ = has_captured_ || kind == CallKind::capture;
    if (kind == CallKind::event_record) note_event(call.arguments[0], call.id);
    if (kind == CallKind::event_time && events_.contains(call.arguments[1]) &&
        events_.contains(call.arguments[2]))
      recording_.add_timed_span(events_[call.arguments[1]], events_[call.arguments[2]]);
    if (kind != CallKind::synchronisation && kind != CallKind::allocation) return;
    // Without a suffix such as _v2, which depends on the toolkit.
    const std::string_view name =
        std::string_view(call.function).substr(0, std::string_view(call.function).find('_'));
    recording_.add(
        {kind == CallKind::allocation ? "allocation" : "synchronisation", name, call.id, 0, duration});
  }

  void on_module(const cupti::Module& module) {
    const std::lock_guard lock(mutex_);
    if (module.cubin != nullptr) recording_.add_cubin({module.cubin, module.size});
  }

  void on_record(const cupti::RecordKind* record) {
    using cupti::RecordKind;
    const std::lock_guard lock(mutex_);
    if (*record == RecordKind::kernel) {
      const auto& kernel = *reinterpret_cast<const cupti::KernelRecord*>(record);
      const auto& [grid, block] = std::tie(kernel.grid, kernel.block);
      recording_.add({"kernel",
                      kernel.name == nullptr ? "unnamed" : kernel.name,
                      kernel.call,
                      kernel.start,
                      kernel.end,
                      0,
                      {grid[0], grid[1], grid[2], block[0], block[1], block[2], kernel.registers,
                       kernel.static_shared_bytes + kernel.dynamic_shared_bytes, kernel.local_bytes}});
    } else if (*record == RecordKind::copy || *record == RecordKind::memset ||
               *record == RecordKind::peer_copy) {
      const auto& transfer = *reinterpret_cast<const cupti::TransferRecord*>(record);
      const bool is_memset = *record == RecordKind::memset;
      recording_.add({is_memset ? "memset" : "copy",
                      is_memset ? "memset" : direction_name(transfer.direction),
                      *record == RecordKind::peer_copy ? transfer.peer_call : transfer.call, transfer.start,
                      transfer.end, transfer.bytes});
    }
  }

  void note_loss() { has_lost_records_ = true; }

  /// Only the first call counts. A forked child inherits the exit handler, but not CUPTI's threads.
  void finish(std::string problem) {
    if (getpid() != process_ || is_finished_.exchange(true)) return;
    // It calls back, so the lock must be free.
    if (problem.empty()) cupti.flush(cupti::forced_flush);
    const std::lock_guard lock(mutex_);
    write(std::move(problem));
  }

  /// Ends a part of the trace, and writes it as if a process had left it in the folder `part`. Without a
  /// name, the part is dropped.
  void cut(const char* part) {
    if (getpid() != process_ || is_finished_) return;
    cupti.flush(cupti::forced_flush);
    const std::lock_guard lock(mutex_);
    if (!folder_.empty()) std::filesystem::remove(std::exchange(folder_, {}));
    if (part != nullptr) {
      const std::filesystem::path whole = std::exchange(parent_, parent_ / part);
      std::filesystem::create_directory(parent_);
      write({});
      parent_ = whole;
    }
    folder_.clear();
    recording_.clear();
    launches_ = 0;
    has_captured_ = has_lost_records_ = false;
  }

 private:
  void write(std::string problem) {
    // The launches that a graph captures never run as such.
    const bool lacks_kernels =
        launches_ > recording_.kernel_count() && (!has_captured_ || !recording_.has_gpu_work());
    if (problem.empty() && has_lost_records_) problem = "CUPTI dropped some of its records";
    if (problem.empty() && lacks_kernels)
      problem = "CUPTI did not report every launch, as happens when the program uses CUPTI itself";
    if (!problem.empty() || recording_.has_gpu_work()) make_folder();
    if (!folder_.empty()) recording_.write(folder_, problem);
  }

  /// A folder with no trace shows that a process ended too abruptly. Process ids repeat across sandboxes.
  void make_folder() {
    if (!folder_.empty()) return;
    std::string name = parent_ / "XXXXXX";
    if (mkdtemp(name.data()) != nullptr) folder_ = name;
  }

  void note_event(const void* event, std::uint32_t call) {
    constexpr std::size_t most_events = 1'000'000;
    if (events_.size() == most_events) events_.clear();
    events_[event] = call;
  }

  std::filesystem::path parent_;
  std::filesystem::path folder_;
  pid_t process_ = getpid();
  std::mutex mutex_;
  Recording recording_;
  /// For each CUDA event, the call that last recorded it.
  std::unordered_map<const void*, std::uint32_t> events_;
  std::uint64_t launches_ = 0;
  bool has_captured_ = false;
  std::atomic<bool> has_lost_records_ = false;
  std::atomic<bool> is_finished_ = false;
};

/// Never destroyed, since CUPTI may still call back while the process ends.
Tracer* the_tracer = nullptr;

/// No exception may reach the driver.
template <typename Work>
void guarded(const Work& work) noexcept {
  try {
    work();
  } catch (...) {
    if (the_tracer != nullptr) the_tracer->note_loss();
  }
}

void on_callback(void* /*own*/, int domain, std::uint32_t id, const void* data) {
  guarded([&] {
    if (domain == cupti::resources) {
      if (id == cupti::module_loaded)
        the_tracer->on_module(*static_cast<const cupti::Resource*>(data)->module);
    } else if (const auto& call = *static_cast<const cupti::Call*>(data); domain == cupti::driver_calls) {
      the_tracer->on_call(call);
    } else if (call.is_exit == 0) {
      // cudaDeviceReset is about to destroy the context, and its records with it.
      the_tracer->cupti.flush(0);
    }
  });
}

void give_buffer(std::uint8_t** buffer, std::size_t* size, std::size_t* most_records) {
  constexpr std::size_t buffer_bytes = std::size_t{4} << 20U;
  *buffer = static_cast<std::uint8_t*>(std::malloc(buffer_bytes));
  *size = *buffer == nullptr ? 0 : buffer_bytes;
  *most_records = 0;
}

void take_buffer(void* context, std::uint32_t stream, std::uint8_t* buffer, std::size_t /*size*/,
                 std::size_t used) {
  guarded([&] {
    const cupti::Functions& functions = the_tracer->cupti;
    const cupti::RecordKind* record = nullptr;
    while (used > 0 && functions.next_record(buffer, used, &record) == cupti::success)
      the_tracer->on_record(record);
    std::size_t dropped = 0;
    if (functions.count_dropped(context, stream, &dropped) == cupti::success && dropped > 0)
      the_tracer->note_loss();
  });
  std::free(buffer);
}

int subscribe(const cupti::Functions& functions) {
  using cupti::RecordKind;
  void* subscriber = nullptr;
  int result = functions.subscribe(&subscriber, on_callback, nullptr);
  if (result != cupti::success) return result;
  const auto then = [&](auto function, auto... arguments) {
    if (result == cupti::success) result = function(arguments...);
  };
  // The runtime's calls go through the driver, so they are seen too.
  then(functions.enable_domain, 1U, subscriber, cupti::driver_calls);
  then(functions.enable_callback, 1U, subscriber, cupti::runtime_calls, cupti::device_reset);
  then(functions.enable_callback, 1U, subscriber, cupti::resources, cupti::module_loaded);
  then(functions.set_buffers, give_buffer, take_buffer);
  for (const RecordKind kind :
       {RecordKind::kernel, RecordKind::copy, RecordKind::memset, RecordKind::peer_copy})
    then(functions.enable_records, kind);
  if (result != cupti::success) functions.unsubscribe(subscriber);
  return result;
}

/// Why it could not, if it could not.
std::string start_tracing() {
  std::string problem =
      "the CUPTI library of CUDA 12 or 13 was not found; set CUDA_HOME, or name the file in BENCHGATE_CUPTI";
  for (const std::string& file : cupti_candidates()) {
    const auto functions = load_cupti(file);
    if (!functions) continue;
    the_tracer->cupti = *functions;
    const int result = subscribe(*functions);
    if (result == cupti::success) return {};
    if (result == cupti::has_subscriber) return "the program uses CUPTI itself";
    // It may be too new for the driver, and another may not be.
    const char* name = "an unknown error";
    functions->describe(result, &name);
    problem = file + " could not start: " + name;
  }
  return problem;
}

}  // namespace
}  // namespace benchgate::tracer

/// For a program that leaves without its exit handlers, as benchgate's Python runner does.
extern "C" void benchgate_finish_trace() {
  using namespace benchgate::tracer;
  if (the_tracer != nullptr) guarded([] { the_tracer->finish({}); });
}

/// For a program that traces several benchmarks, each by itself.
extern "C" void benchgate_cut_trace(const char* part) {
  using namespace benchgate::tracer;
  if (the_tracer != nullptr) guarded([&] { the_tracer->cut(part); });
}

// NOLINTNEXTLINE(readability-identifier-naming): the driver's name for it
extern "C" int InitializeInjection() {
  using namespace benchgate::tracer;
  guarded([] {
    const char* folder = std::getenv("BENCHGATE_TRACE_FOLDER");
    if (folder == nullptr || the_tracer != nullptr) return;
    the_tracer = new Tracer(folder);
    if (const std::string problem = start_tracing(); !problem.empty()) return the_tracer->finish(problem);
    std::atexit(benchgate_finish_trace);
  });
  return 1;
}
