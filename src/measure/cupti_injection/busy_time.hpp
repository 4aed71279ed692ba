#pragma once

#include <cstdint>
#include <map>
#include <vector>

namespace benchgate::tracer {

/// Divides a whole run into the time during which the GPU worked, and the time for which it waited.
class BusyTime {
 public:
  struct Stretch {
    std::uint64_t start;
    std::uint64_t end;
    std::uint32_t operation;
    /// Equal for all launches of one kernel.
    const void* name;
    /// Code was loaded just before it was asked for.
    bool follows_loading;
  };

  void add(const Stretch& stretch);
  /// Call it before reading the totals.
  void finish() { count_earliest(pending_.size()); }

  /// Where several operations overlap, the time goes to the one that started first.
  std::uint64_t nanoseconds_of(std::uint32_t operation) const {
    return operation < by_operation_.size() ? by_operation_[operation] : 0;
  }
  /// Without the pauses that belong to starting up.
  std::uint64_t idle_nanoseconds() const { return idle_; }

 private:
  void count_earliest(std::size_t count);

  std::vector<Stretch> pending_;
  std::vector<std::uint64_t> by_operation_;
  std::uint64_t idle_ = 0;
  std::uint64_t last_end_ = 0;
  const void* last_name_ = nullptr;
  /// How often each name has followed another.
  std::map<std::pair<const void*, const void*>, std::uint64_t> successions_;
};

}  // namespace benchgate::tracer
