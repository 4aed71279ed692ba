#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

// The little of CUPTI's binary interface that the tracer uses, so that it builds without a toolkit. A record
// is declared only as far as it is read: CUDA 12 and 13 differ after that. A test compares these with CUPTI's
// own headers.

namespace benchgate::tracer::cupti {

inline constexpr int success = 0;
inline constexpr int has_subscriber = 39;
inline constexpr std::uint32_t forced_flush = 1;

inline constexpr int driver_calls = 1;
inline constexpr int runtime_calls = 2;
inline constexpr int resources = 3;
inline constexpr std::uint32_t module_loaded = 6;
inline constexpr std::uint32_t device_reset = 164;

enum class RecordKind : std::uint32_t { copy = 1, memset = 2, kernel = 10, peer_copy = 22 };

struct KernelRecord {
  RecordKind kind;
  std::uint16_t cache_settings;
  std::uint16_t registers;
  std::uint64_t partitioning;
  std::uint64_t start;
  std::uint64_t end;
  std::uint64_t completed;
  std::array<std::uint32_t, 3> place;
  std::array<std::uint32_t, 3> grid;
  std::array<std::uint32_t, 3> block;
  std::uint32_t static_shared_bytes;
  std::uint32_t dynamic_shared_bytes;
  std::uint32_t local_bytes;
  std::uint32_t all_local_bytes;
  std::uint32_t call;
  std::int64_t grid_id;
  const char* name;
};

/// A copy or a memset.
struct TransferRecord {
  RecordKind kind;
  std::uint8_t direction;
  std::uint64_t bytes;
  std::uint64_t start;
  std::uint64_t end;
  std::array<std::uint32_t, 3> place;
  std::uint32_t call;
  std::array<std::uint32_t, 3> peers;
  /// In place of `call`, for a copy between two GPUs.
  std::uint32_t peer_call;
};

struct Call {
  std::uint32_t is_exit;
  const char* function;
  /// Every argument that the tracer reads has the size of a pointer.
  const void* const* arguments;
  const int* result;
  const char* symbol;
  const void* context;
  std::uint32_t context_id;
  /// Kept from the call's entry to its exit.
  std::uint64_t* own_data;
  std::uint32_t id;
};

struct Module {
  std::uint32_t id;
  std::size_t size;
  const char* cubin;
};

struct Resource {
  const void* context;
  const void* stream;
  const Module* module;
};

using Callback = void (*)(void* own, int domain, std::uint32_t id, const void* data);
using GiveBuffer = void (*)(std::uint8_t** buffer, std::size_t* size, std::size_t* most_records);
using TakeBuffer = void (*)(void* context, std::uint32_t stream, std::uint8_t* buffer, std::size_t size,
                            std::size_t used);

struct Functions {
  int (*version)(std::uint32_t*);
  int (*describe)(int result, const char**);
  int (*subscribe)(void** subscriber, Callback, void* own);
  int (*unsubscribe)(void* subscriber);
  int (*enable_domain)(std::uint32_t enable, void* subscriber, int domain);
  int (*enable_callback)(std::uint32_t enable, void* subscriber, int domain, std::uint32_t id);
  int (*set_buffers)(GiveBuffer, TakeBuffer);
  int (*enable_records)(RecordKind);
  int (*next_record)(std::uint8_t* buffer, std::size_t used, const RecordKind** record);
  int (*count_dropped)(void* context, std::uint32_t stream, std::size_t*);
  int (*flush)(std::uint32_t flags);
  /// On the clock of the records.
  int (*timestamp)(std::uint64_t*);
};

}  // namespace benchgate::tracer::cupti
