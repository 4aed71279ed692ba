#pragma once

#include <algorithm>
#include <optional>
#include <string>
#include <vector>

#include "core/model/report.hpp"
#include "core/util/pattern_index.hpp"

namespace benchgate {

/// A `[[rule]]`. Thresholds are fractions: 0.02 is 2%.
struct Rule {
  std::string match = "*";
  std::string suite = "*";
  std::string metric = "*";
  std::optional<double> threshold;
  std::optional<double> unpaired_threshold;
  std::optional<double> fail_at;
  std::optional<bool> gate;
  std::optional<double> tolerance;

  bool applies_to(const BenchmarkId& id) const;
};

/// A slowdown that no pass may hide.
inline constexpr double large_slowdown = 0.25;

/// Without paired rounds, a change within the noise is "unchanged" up to this size, and "inconclusive" beyond
/// it.
inline constexpr double noticeable_change = 0.10;

/// github-action-benchmark's thresholds: how many times worse a result may be. 1.5 is its "150%".
struct AlertLines {
  double alert = 2;
  double fail = 2;
};

/// What the rules say about one benchmark.
struct Gate {
  double threshold = 0.02;
  double unpaired_threshold = 0.25;
  double fail_at = 0;
  bool enabled = true;
  /// If set, these give the verdict in place of the thresholds and the evidence.
  std::optional<AlertLines> alert_lines;
  /// For its outputs. Without it, their type decides.
  std::optional<double> tolerance;

  /// What a pass must rule out. A rule that tolerates more than a large slowdown raises it.
  double bound() const { return std::max({large_slowdown, threshold, fail_at}); }
};

using Rules = PatternList<Rule, &Rule::match>;
using Renames = PatternList<Rename, &Rename::from>;

/// Everything that decides what counts as a failure.
struct Policy {
  std::vector<ReportVerdict> fail_on{ReportVerdict::regressed, ReportVerdict::error};
  Rules rules;
  Renames renames;
  std::optional<AlertLines> alert_lines;
  /// The names of the suites in its file.
  std::vector<std::string> suites;

  /// For each key, the last matching rule wins.
  Gate gate_for(const BenchmarkId& id, bool is_detail = false) const;

  /// One threshold for every benchmark and every kind of evidence, over whatever the rules said.
  void override_threshold(double threshold);
};

/// The name that the rename gives `name`, if it applies.
std::optional<std::string> renamed(const Rename& rename, std::string_view name);

/// The name that each rename which applies gives it, in their order.
std::vector<std::string> new_names(const Renames& renames, std::string_view name);

/// A warning for a threshold of 100% or more, which is usually a ratio written by habit.
std::optional<std::string> threshold_warning(double threshold);

}  // namespace benchgate
