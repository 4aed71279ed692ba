#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "core/model/policy.hpp"
#include "core/model/sampling.hpp"
#include "core/util/units.hpp"

namespace benchgate {

/// How to read a result file.
struct ReadOptions {
  /// Without it, the content decides.
  std::optional<Tool> tool;
  /// The metrics that become rows, each perhaps followed by ":higher" or ":lower"; empty for the main one.
  std::vector<std::string> metrics;
  /// Name a Go benchmark's package even when there is only one.
  bool go_package_suffix = false;
  /// Fill in each result's `selector`, which only a driver needs.
  bool with_selectors = false;
  /// Give the unit that a recorded history has, even where a driver has a steadier one.
  bool keeps_recorded_units = false;
  /// For `Tool::pattern`: a regular expression that makes a row of each printed line that holds a match.
  std::string pattern;
  /// The unit of a value for which the pattern captures none.
  std::string unit;
  /// The paths of the checkout in which the program ran. Names do not keep them.
  std::vector<std::string> checkout_paths;
};

enum class When { always, request, schedule, gpu_code_changed, imports_changed };
constexpr auto names_of(When /*tag*/) {
  return std::to_array<std::string_view>(
      {"always", "request", "schedule", "gpu-code-changed", "imports-changed"});
}

enum class Mode { paired, single };
constexpr auto names_of(Mode /*tag*/) {
  return std::to_array<std::string_view>({"paired", "single"});
}

inline constexpr int most_rounds = 1000;

/// A `[[suite]]`, with `each` already expanded.
struct Suite {
  std::string name;
  std::string prepare;
  std::string build;
  std::string run;
  ReadOptions reading;
  /// The project's own timer functions, for `tool = "timers"`.
  std::vector<std::string> timers;
  std::vector<std::string> paths;
  std::vector<std::string> definition;
  /// Both sides get the current side's `definition` files.
  bool share_definition = false;
  /// Patterns for the files with GPU code that `run` does not show.
  std::vector<std::string> binaries;
  /// Variables that look secret, and that `benchgate ci` passes on all the same.
  std::vector<std::string> pass_env;
  /// The project's own tests, which the current side must pass.
  std::string check;
  /// For the check, these paths are as on the previous side.
  std::vector<std::string> check_files;
  When when = When::always;
  /// The least time between two scheduled runs.
  Seconds every = std::chrono::hours(24);
  Mode mode = Mode::paired;
  /// Unless it is set, the mode decides.
  std::optional<Sampling> sampling;
  Seconds budget = std::chrono::minutes(10);
  int max_rounds = 64;
  /// Use every round, whatever else the GPU was doing.
  bool keep_disturbed = false;
  /// Trace the rows that changed, after judging.
  bool explain = true;
  Seconds build_timeout = std::chrono::minutes(60);
  Seconds run_timeout = std::chrono::minutes(30);

  bool runs_by_default() const { return when != When::request && when != When::schedule; }

  /// A single pass is judged by a history, which may have been imported, so it is not shortened by default.
  Sampling wanted_sampling() const {
    return sampling.value_or(mode == Mode::single ? Sampling::own : Sampling::shortened);
  }
};

/// A benchgate.toml.
struct Project {
  std::vector<Suite> suites;
  Policy policy;
  std::vector<std::string> warnings;

  const Suite* find_suite(std::string_view name) const {
    for (const Suite& suite : suites) {
      if (suite.name == name) return &suite;
    }
    return nullptr;
  }
};

inline constexpr const char* project_file = "benchgate.toml";

}  // namespace benchgate
