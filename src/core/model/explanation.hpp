#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "core/model/sides.hpp"

namespace benchgate {

/// The first three take the GPU's time, and the others the host's. Freeing memory counts as an allocation.
enum class ActivityKind { kernel, copy, memset, synchronisation, allocation };
constexpr auto names_of(ActivityKind /*tag*/) {
  return std::to_array<std::string_view>({"kernel", "copy", "memset", "synchronisation", "allocation"});
}

constexpr bool runs_on_gpu(ActivityKind kind) {
  return kind <= ActivityKind::memset;
}

struct LaunchShape {
  std::array<std::uint32_t, 3> grid{};
  std::array<std::uint32_t, 3> block{};
  std::uint32_t registers = 0;
  /// Static and dynamic together.
  std::uint32_t shared_bytes = 0;
  /// For each thread. Spills go there.
  std::uint32_t local_bytes = 0;

  bool operator==(const LaunchShape&) const = default;
};

/// The totals of one activity, in an iteration of a benchmark or in a whole run. In an explanation, time
/// during which several overlap counts only for the one that started first.
struct Usage {
  double count = 0;
  double nanoseconds = 0;
  double bytes = 0;
  /// Of a kernel that is launched in several ways, the way that took most time.
  std::optional<LaunchShape> launch;
  /// A hash of the instructions that ran then, or zero. It is not stored.
  std::uint64_t code = 0;
};

/// A kernel, the copies in one direction, or one of the driver's functions.
struct Activity {
  ActivityKind kind = ActivityKind::kernel;
  std::string name;
  /// Set when the previous side ran another kernel in its place.
  std::string previous_name;
  /// Empty until the explanation is worded.
  std::string short_name;
  Sides<Usage> usage;

  const std::string& name_on(Side side) const {
    return side == Side::previous && !previous_name.empty() ? previous_name : name;
  }
  double added_nanoseconds() const { return usage.current.nanoseconds - usage.previous.nanoseconds; }
  bool is_other_kernel() const {
    return !previous_name.empty() || usage.previous.launch != usage.current.launch ||
           usage.previous.code != usage.current.code;
  }
  double added_count() const { return usage.current.count - usage.previous.count; }
};

struct HardwareCounter {
  std::string name;
  std::string unit;
  Sides<double> value;
};

enum class Cause {
  kernel,
  launches,
  copies,
  allocations,
  synchronisations,
  overlap,
  host,
  unexplained,
  not_traced
};
constexpr auto names_of(Cause /*tag*/) {
  return std::to_array<std::string_view>({"kernel", "launches", "copies", "allocations", "synchronisations",
                                          "overlap", "host", "unexplained", "not_traced"});
}

/// One piece of an iteration. Times are nanoseconds from the start of the iteration's first work on the GPU.
struct TimelineEntry {
  ActivityKind kind = ActivityKind::kernel;
  /// Its place among the explanation's activities, if it is one of them.
  std::optional<std::size_t> activity;
  double start = 0;
  double duration = 0;
  /// When the host asked for it.
  double asked = 0;
};

/// Why a row changed.
struct Explanation {
  Cause cause = Cause::unexplained;
  /// A kernel's name stands between backticks. Until it is worded, this holds only the reason why there is
  /// no cause.
  std::string text;
  /// The one that the cause is about comes first, and then the others by the time that they added.
  std::vector<Activity> activities;
  /// The first activity's part of the measured change, where its time accounts for the change.
  std::optional<double> share;
  std::vector<HardwareCounter> counters;
  /// Given in place of the counters.
  std::string profile_command;
  /// For how many nanoseconds work ran beside other work. Set only if that moved enough to matter.
  std::optional<Sides<double>> overlap;
  /// The start of a typical iteration.
  Sides<std::vector<TimelineEntry>> timeline;

  /// The activity that the cause is about, if any.
  const Activity* culprit() const {
    return cause < Cause::host && !activities.empty() ? &activities.front() : nullptr;
  }
  const Activity* blamed_kernel() const {
    return culprit() != nullptr && culprit()->kind == ActivityKind::kernel ? culprit() : nullptr;
  }
};

/// What `benchgate trace` shows. With one command, there is only the current side.
struct TraceReport {
  Sides<std::string> commands;
  std::vector<Activity> activities;
};

}  // namespace benchgate
