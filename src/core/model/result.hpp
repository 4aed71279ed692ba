#pragma once

#include <array>
#include <compare>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "core/model/metric.hpp"
#include "core/model/outputs.hpp"

namespace benchgate {

enum class Status { ok, skipped, failed };
constexpr auto names_of(Status /*tag*/) {
  return std::to_array<std::string_view>({"ok", "skipped", "failed"});
}

/// A second metric of a Python callable: its time on the GPU, with no wait for the launches.
inline constexpr const char* gpu_time_metric = "gpu_time";

/// The most memory that a benchmark holds on the GPU.
inline constexpr const char* peak_memory_metric = "peak_memory";

struct BenchmarkId {
  std::string suite;
  std::string name;
  std::string metric = "time";

  auto operator<=>(const BenchmarkId&) const = default;
};

/// A sweep's axes and this benchmark's value on each, in the sweep's order.
using Axes = std::vector<std::pair<std::string, std::string>>;

/// The name without its axes, which all benchmarks of one sweep share.
std::string sweep_name(std::string name, const Axes& axes);

/// What one process reported for one benchmark.
struct Result {
  BenchmarkId id;
  Status status = Status::ok;
  Metric metric;
  /// Finite whenever the status is ok.
  double value = 0;
  /// The process's repetitions; empty when the file holds only summaries.
  std::vector<double> samples;
  /// A standard deviation that the file states, in the metric's unit.
  std::optional<double> deviation;
  /// The plain mean of its calls, from a harness that gives only a robust `value` and no samples.
  std::optional<double> mean;
  std::map<std::string, double> counters;
  /// Why it was skipped or failed.
  std::string message;
  Axes axes;
  /// The binary, package, test case or device that it came from. Reading adds this to names that would clash.
  std::string scope;
  /// With `scope` and `ordinal`, what identifies it whichever other benchmarks ran. Empty when `id.name`
  /// does.
  std::string stable_name;
  /// What its harness needs to run it alone. Only that harness's driver understands it.
  std::vector<std::string> selector;
  /// How long the process spent on this benchmark, in seconds, if its harness tells.
  std::optional<double> cost;
  /// The names that it would have among other neighbours, such as with or without its scope.
  std::vector<std::string> aliases;
  /// Its place among the benchmarks to which the harness gave one name.
  int ordinal = 1;
  /// Launching its work takes about as long as the work, so this value tells more of the host than of the
  /// GPU.
  bool is_launch_bound = false;
  /// A longer window would show nothing new: it is timed on the GPU, or sets its own length.
  bool needs_no_window = false;
  /// Only the previous side of a Python suite has them.
  std::shared_ptr<const OutputFindings> outputs;
  /// It only explains other rows, so it fails nothing unless a rule says so.
  bool is_detail = false;
  /// What benchgate's own clocks read for the callable that a script timed, in seconds.
  std::vector<double> own_clocks;
  /// All of that callable's work has ended when the stream that it was called on has caught up.
  bool stays_on_stream = false;
  /// What the last digit of a printed time or rate is worth, in the metric's unit.
  double last_digit = 0;

  const std::string& own_name() const { return stable_name.empty() ? id.name : stable_name; }
};

/// Of two values of `last_digit`, where zero says nothing.
inline double finer_digit(double one, double other) {
  return one == 0 || (other > 0 && other < one) ? other : one;
}

/// By the library's name.
using Versions = std::map<std::string, std::string>;
/// For one that a benchmark process reported, and that is therefore held to limits.
void add_reported_version(Versions& versions, std::string_view name, std::string_view version);

/// Of the main libraries that each suite loaded.
using Libraries = std::map<std::string, Versions>;

/// Such as "PyTorch 2.9.0 → 2.10.0", with commas between several. A library that only one of the two names
/// has not changed.
std::string library_changes(const Libraries& earlier, const Libraries& later);

/// Where results were measured. The name is its identity; a change in the rest starts a new epoch.
struct Testbed {
  std::string name;
  std::string device;
  std::string driver;
  std::string toolkit;
  Libraries libraries;

  bool operator==(const Testbed&) const = default;

  /// Results that do not say what they ran on start no epoch.
  bool starts_epoch_after(const Testbed& earlier) const {
    const bool is_other_machine =
        !device.empty() && !earlier.device.empty() &&
        (device != earlier.device || driver != earlier.driver || toolkit != earlier.toolkit);
    return is_other_machine || !library_changes(earlier.libraries, libraries).empty();
  }
};

/// The output of one process. No two results share an id.
struct ResultSet {
  std::vector<Result> benchmarks;
  Testbed testbed;
  Versions libraries;
  /// A digest of the source of each kernel that the project compiles at run time, if it was traced.
  std::map<std::string, std::string> kernel_sources;
};

}  // namespace benchgate
