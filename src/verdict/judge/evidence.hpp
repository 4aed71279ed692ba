#pragma once

#include <optional>

#include "core/model/report.hpp"

namespace benchgate {

/// Bounds on a change, which is the logarithm of current ÷ previous.
struct Bounds {
  double low = 0;
  double high = 0;
  /// The chance that the truth lies outside.
  double alpha = 0;

  static Bounds around(double change, double margin, double alpha) {
    return {change - margin, change + margin, alpha};
  }
  bool excludes_zero() const { return low > 0 || high < 0; }
};

/// What one method found out about one row. It holds no verdict: `decide` makes one from it.
struct Evidence {
  Metric metric;
  /// Empty for a side that does not have the benchmark.
  Sides<std::optional<Status>> status;
  /// The best estimate of each side.
  Sides<std::optional<double>> value;
  bool has_ratio = false;
  Basis basis = Basis::threshold;

  /// Adjusted for the whole report, so a change is real if this excludes zero. Two bare numbers have none.
  std::optional<Bounds> confirming;
  /// Paired rounds show that a row is unchanged by keeping this within the threshold.
  std::optional<Bounds> clearing;
  /// What the row could hide if it stays undecided.
  std::optional<Bounds> plausible;

  /// The two values differ for certain, by evidence that is no interval.
  bool is_established = false;
  /// False if the method has seen too little, or too much scatter, to call the row unchanged.
  bool can_clear = true;
  /// The noise that was measured does not explain how much worse the current value is.
  bool is_beyond_noise = false;
  /// Its timer mostly reads the launching, and another row has its time on the GPU.
  bool is_launch_bound = false;
  /// Why a gain is no improvement.
  Reason refusal = Reason::none;
  /// A survey found the same work on the GPU on both sides.
  bool has_same_work = false;
  /// It only explains other rows.
  bool is_detail = false;

  /// Why the row must not be called changed, whatever its figures are.
  Reason objection = Reason::none;
  /// Why it must not be called unchanged or improved.
  Reason doubt = Reason::none;
  /// Anything else that its reader should know.
  Reason remark = Reason::none;

  /// Needs both values.
  double ratio() const { return *value.current / *value.previous; }
};

}  // namespace benchgate
