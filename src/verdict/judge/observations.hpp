#pragma once

#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "core/model/report.hpp"

namespace benchgate {

/// What the processes of one side reported for one benchmark.
struct Observed {
  /// Failed if it ever failed; skipped only if it never ran.
  Status status = Status::skipped;
  std::string message;
  /// How many processes reported an error for it.
  int failures = 0;
  /// It brings its process down, so it was not run again.
  bool has_crashed = false;
  /// The processes that found it launch-bound, less those that did not.
  int launch_bound_votes = 0;
  Metric metric;
  /// One summary per process, up to the last that had it; NaN where it was missing.
  std::vector<double> values;
  /// The same, with nothing trimmed.
  std::vector<double> means;
  std::vector<double> repetitions;
  /// The last process's own figure, and its deviation if the file shows one.
  double reported = 0;
  std::optional<double> deviation;
  /// The file stated that deviation, and benchgate did not work it out from the repetitions.
  bool states_deviation = false;
  /// The finest of its processes', since some formats leave out trailing zeros.
  double last_digit = 0;
  Axes axes;
  std::vector<std::string> aliases;
  std::shared_ptr<const OutputFindings> outputs;

  bool is_detail = false;
  /// What each of benchgate's own clocks read, laid out as `values` is.
  std::vector<std::vector<double>> own_clocks;

  /// `values` without the gaps.
  std::vector<double> present() const;
  /// Whether any two repetitions differ.
  bool varies() const;
};

/// One side's results, gathered over its processes.
class Observations {
 public:
  Observations() = default;
  explicit Observations(std::span<const ResultSet> processes);

  void add(const ResultSet& process);
  /// Takes a result from a process that is no evidence, unless the benchmark is already known.
  void add_if_unknown(const Result& result);
  void mark_crashed(const BenchmarkId& id, const std::string& message);

  const std::map<BenchmarkId, Observed>& benchmarks() const { return benchmarks_; }

 private:
  void add_result(const Result& result);

  std::map<BenchmarkId, Observed> benchmarks_;
  std::size_t processes_ = 0;
};

}  // namespace benchgate
