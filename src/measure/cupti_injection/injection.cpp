// The CUDA driver loads this library into a measured program, through CUDA_INJECTION64_PATH. Each process
// that works on the GPU gets a folder in $BENCHGATE_TRACE_FOLDER, and writes its trace there when it exits.

#include <algorithm>
#include <atomic>
#include <chrono>
#include <cstdlib>
#include <fstream>
#include <mutex>
#include <optional>
#include <unordered_map>
#include <utility>
#include <vector>

#include <nlohmann/json.hpp>
#include <unistd.h>

#include "measure/cupti_injection/cupti_loader.hpp"
#include "measure/cupti_injection/device_memory.hpp"
#include "measure/cupti_injection/libraries.hpp"
#include "measure/cupti_injection/printed_marks.hpp"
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

std::string variable(const char* name) {
  const char* value = std::getenv(name);
  return value == nullptr ? "" : value;
}

/// CUPTI calls it from the program's threads and from its own.
class Tracer {
 public:
  explicit Tracer(std::filesystem::path parent)
      : parent_(std::move(parent)),
        marks_(variable("BENCHGATE_TRACE_MARK")),
        next_label_(variable("BENCHGATE_TRACE_PART")) {}

  cupti::Functions cupti{};

  void on_call(const cupti::Call& call) {
    const CallKind kind = kind_of_call(call.function);
    if (kind == CallKind::other) return;
    std::uint64_t time = 0;
    cupti.timestamp(&time);
    const std::lock_guard lock(mutex_);
    if (call.is_exit == 0) return on_entry(call, time);
    if (*call.result != 0) return;
    if (kind == CallKind::launch || kind == CallKind::other_work) on_work(call, kind);
    has_captured_ = has_captured_ || kind == CallKind::capture;
    if (kind == CallKind::event_record) note_event(call.arguments[0], call.id);
    if (kind == CallKind::event_time && events_.contains(call.arguments[1]) &&
        events_.contains(call.arguments[2]))
      timeline_.add_timed_span(events_[call.arguments[1]], events_[call.arguments[2]]);
    if (kind == CallKind::allocation) memory_.on_call(call.function, call.arguments);
    if (kind != CallKind::synchronisation && kind != CallKind::allocation) return;
    // Without a suffix such as _v2, which depends on the toolkit.
    const std::string_view name =
        std::string_view(call.function).substr(0, std::string_view(call.function).find('_'));
    recording_.add({kind == CallKind::allocation ? "allocation" : "synchronisation",
                    name,
                    {call.id},
                    *call.own_data,
                    time},
                   timeline_);
  }

  void on_module(const cupti::Module& module) {
    const std::lock_guard lock(mutex_);
    has_loaded_ = true;
    if (module.cubin != nullptr) code_.add({module.cubin, module.size});
  }

  void on_record(const cupti::RecordKind* record) {
    using cupti::RecordKind;
    const std::lock_guard lock(mutex_);
    if (*record == RecordKind::kernel) {
      const auto& kernel = *reinterpret_cast<const cupti::KernelRecord*>(record);
      const auto& [grid, block] = std::tie(kernel.grid, kernel.block);
      const std::string_view name = kernel.name == nullptr ? "unnamed" : kernel.name;
      Recording::Cause cause = cause_of(kernel.call);
      // A graph's launch names no kernel.
      if (cause.code.hash == 0) cause.code = code_.latest(name);
      recording_.add({"kernel",
                      name,
                      cause,
                      kernel.start,
                      kernel.end,
                      0,
                      {grid[0], grid[1], grid[2], block[0], block[1], block[2], kernel.registers,
                       kernel.static_shared_bytes + kernel.dynamic_shared_bytes, kernel.local_bytes}},
                     timeline_);
    } else if (*record == RecordKind::copy || *record == RecordKind::memset ||
               *record == RecordKind::peer_copy) {
      const auto& transfer = *reinterpret_cast<const cupti::TransferRecord*>(record);
      const bool is_memset = *record == RecordKind::memset;
      recording_.add(
          {is_memset ? "memset" : "copy", is_memset ? "memset" : direction_name(transfer.direction),
           cause_of(*record == RecordKind::peer_copy ? transfer.peer_call : transfer.call), transfer.start,
           transfer.end, transfer.bytes},
          timeline_);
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

  /// The program's next call begins it.
  void begin_part(const char* label) {
    if (getpid() != process_) return;
    const std::lock_guard lock(mutex_);
    next_label_ = label;
  }

 private:
  void on_entry(const cupti::Call& call, std::uint64_t time) {
    *call.own_data = time;
    causes_[call.id % causes_.size()] = {call.id, false, time};
    if (const std::size_t count = marks_.count();
        marks_.is_watching() && count != std::exchange(seen_marks_, count))
      next_label_ = std::to_string(count);
    if (next_label_) timeline_.begin_part(*std::exchange(next_label_, std::nullopt), call.id, now());
  }

  void on_work(const cupti::Call& call, CallKind kind) {
    make_folder();
    Recording::Cause& cause = causes_[call.id % causes_.size()];
    cause.follows_loading = std::exchange(has_loaded_, false);
    if (kind != CallKind::launch) return;
    ++launches_;
    const bool has_settings_first = std::string_view(call.function).starts_with("cuLaunchKernelEx");
    if (call.symbol != nullptr)
      cause.code = code_.of_function(call.arguments[has_settings_first ? 1 : 0], call.symbol);
  }

  Recording::Cause cause_of(std::uint32_t call) const {
    const Recording::Cause& kept = causes_[call % causes_.size()];
    return kept.call == call ? kept : Recording::Cause{call};
  }

  void write(std::string problem) {
    // The launches that a graph captures never run as such.
    const bool lacks_kernels =
        launches_ > recording_.kernel_count() && (!has_captured_ || !recording_.has_gpu_work());
    if (recording_.has_too_many_names()) problem = "it runs too many different kernels";
    if (problem.empty() && has_lost_records_) problem = "CUPTI dropped some of its records";
    if (problem.empty() && lacks_kernels)
      problem = "CUPTI did not report every launch, as happens when the program uses CUPTI itself";
    if (!problem.empty() || recording_.has_gpu_work()) make_folder();
    if (folder_.empty()) return;
    // benchgate clears the folder before a run, for which this process may have been waiting.
    std::filesystem::create_directory(folder_);
    nlohmann::json document{{"schema", "benchgate.tracer/1"},
                            {"problem", problem},
                            {"marks", marks_.count()},
                            {"peak_bytes", memory_.peak_bytes()},
                            {"libraries", library_versions()}};
    recording_.write(document);
    timeline_.write(document, now());
    code_.write(folder_, recording_.cubins());
    std::ofstream(folder_ / "draft") << document.dump(-1, ' ', false,
                                                      nlohmann::json::error_handler_t::replace)
                                     << '\n';
    std::filesystem::rename(folder_ / "draft", folder_ / "trace.json");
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
  Timeline timeline_;
  LoadedCode code_;
  DeviceMemory memory_;
  PrintedMarks marks_;
  std::size_t seen_marks_ = SIZE_MAX;
  std::optional<std::string> next_label_;
  /// Of the latest calls, by their number. A record comes long after its call, but not this many calls later.
  std::vector<Recording::Cause> causes_{std::size_t{1} << 18U};
  bool has_loaded_ = false;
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

/// For a program that says itself which benchmark is under way. Until it has started CUDA, it does so in
/// $BENCHGATE_TRACE_PART.
extern "C" void benchgate_begin_part(const char* label) {
  using namespace benchgate::tracer;
  if (the_tracer != nullptr) guarded([&] { the_tracer->begin_part(label); });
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
