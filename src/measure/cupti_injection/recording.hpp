#pragma once

#include <array>
#include <cstdint>
#include <deque>
#include <filesystem>
#include <map>
#include <set>
#include <string>
#include <string_view>
#include <vector>

namespace benchgate::tracer {

/// What one process did on the GPU. However long the process runs, this stays small: it has totals for the
/// whole run, and a timeline of only its end.
class Recording {
 public:
  /// The grid, the block, registers, shared memory and local memory. All zero for what is no kernel.
  using Launch = std::array<std::uint32_t, 9>;

  struct Event {
    std::string_view kind;
    std::string_view name;
    /// The number of the driver's call that caused it. These give the order in which the program asked.
    std::uint32_t call = 0;
    std::uint64_t start = 0;
    std::uint64_t end = 0;
    std::uint64_t bytes = 0;
    Launch launch{};
  };

  void add(const Event& event);
  /// The program has read the time between the CUDA events that these two calls recorded.
  void add_timed_span(std::uint32_t first_call, std::uint32_t last_call);
  void add_cubin(std::string_view cubin);

  /// Whether anything but calls on the host was added.
  bool has_gpu_work() const { return has_gpu_work_; }
  std::uint64_t kernel_count() const { return kernel_count_; }

  /// Forgets all but the cubins, which are loaded only once.
  void clear();

  /// Writes trace.json, and the cubins whose kernels ran.
  void write(const std::filesystem::path& folder, std::string problem);

 private:
  struct Operation {
    std::string_view kind;
    std::string_view name;
    std::uint64_t bytes;
    Launch launch;

    auto operator<=>(const Operation&) const = default;
  };

  struct Totals {
    /// In the order of first appearance.
    std::uint32_t index;
    std::uint64_t count = 0;
    std::uint64_t nanoseconds = 0;
    std::uint64_t bytes = 0;
  };

  struct Moment {
    std::uint32_t call;
    std::uint64_t start;
    std::uint64_t duration;
    std::uint32_t operation;

    auto operator<=>(const Moment&) const = default;
  };

  void trim_timeline();
  void write_cubins(const std::filesystem::path& folder) const;

  std::set<std::string, std::less<>> names_;
  std::size_t name_bytes_ = 0;
  std::map<Operation, Totals> operations_;
  std::vector<Moment> timeline_;
  /// The timeline lacks events of this call and of earlier ones, so it takes no more of them.
  std::uint32_t cut_call_ = 0;
  std::deque<std::array<std::uint32_t, 2>> timed_spans_;
  std::deque<std::string> cubins_;
  std::size_t cubin_bytes_ = 0;
  std::uint64_t kernel_count_ = 0;
  bool has_gpu_work_ = false;
  bool has_too_many_names_ = false;
};

}  // namespace benchgate::tracer
