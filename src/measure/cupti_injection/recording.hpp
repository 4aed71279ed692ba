#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <map>
#include <set>
#include <string>
#include <string_view>

#include <nlohmann/json_fwd.hpp>

#include "measure/cupti_injection/busy_time.hpp"
#include "measure/cupti_injection/loaded_code.hpp"
#include "measure/cupti_injection/timeline.hpp"

namespace benchgate::tracer {

/// The totals of what one process did on the GPU. However long the process runs, they stay small.
class Recording {
 public:
  /// The grid, the block, registers, shared memory and local memory. All zero for what is no kernel.
  using Launch = std::array<std::uint32_t, 9>;

  /// The driver's call that caused an event.
  struct Cause {
    /// These give the order in which the program asked.
    std::uint32_t call = 0;
    bool follows_loading = false;
    std::uint64_t time = 0;
    Code code;
  };

  struct Event {
    std::string_view kind;
    std::string_view name;
    Cause cause;
    std::uint64_t start = 0;
    std::uint64_t end = 0;
    std::uint64_t bytes = 0;
    Launch launch{};
  };

  /// Adds it to the timeline too.
  void add(const Event& event, Timeline& timeline);

  /// Whether anything but calls on the host was added.
  bool has_gpu_work() const { return has_gpu_work_; }
  bool has_too_many_names() const { return has_too_many_names_; }
  std::uint64_t kernel_count() const { return kernel_count_; }
  /// Those whose kernels ran.
  std::set<std::uint32_t> cubins() const;

  void write(nlohmann::json& document);

 private:
  struct Operation {
    std::string_view kind;
    std::string_view name;
    std::uint64_t bytes = 0;
    Launch launch{};
    Code code;
    auto operator<=>(const Operation&) const = default;
  };
  struct Totals {
    /// In the order of first appearance.
    std::uint32_t index;
    std::uint64_t count = 0;
    std::uint64_t nanoseconds = 0;
    std::uint64_t bytes = 0;
  };

  std::set<std::string, std::less<>> names_;
  std::size_t name_bytes_ = 0;
  std::map<Operation, Totals> operations_;
  BusyTime busy_;
  std::uint64_t kernel_count_ = 0;
  bool has_gpu_work_ = false;
  bool has_too_many_names_ = false;
};

}  // namespace benchgate::tracer
