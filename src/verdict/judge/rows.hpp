#pragma once

#include <functional>

#include "core/model/policy.hpp"
#include "verdict/judge/pairing.hpp"

// The steps that every kind of evidence shares. Changes and margins are logarithms of ratios.

namespace benchgate {

/// Without paired rounds, a change within the noise is "unchanged" up to this size, and "inconclusive" beyond
/// it.
inline constexpr double noticeable_change = 0.10;

/// A row under way.
struct Draft {
  Row row;
  Gate gate;
  /// False when the row is already final: a side is missing, failed or skipped, or no ratio can be taken.
  bool comparable = false;
  /// A count or a size that every process on each side reported identically.
  bool exact = false;
  /// The change that one tick of the timer makes.
  double tick_margin = 0;
  /// In some processes the current side failed, or its rate fell to zero, and the previous side never did.
  bool fails_sometimes = false;
  bool stalls_sometimes = false;
};

/// Fills in all but the statistics. Samples and values are in the current side's unit.
Draft draft_row(const Pairing& pairing, Basis basis, const Policy& policy);

/// Sets the ratio and its interval from the row's values and the bounds on the change.
void set_interval(Row& row, double low, double high, double alpha);

/// Whether a ratio is a change of more than `threshold`, in either direction.
bool beyond(double ratio, double threshold);

/// Marks the row regressed or improved, as its ratio says.
void mark_changed(Draft& draft);

/// Does that if the ratio is beyond the row's threshold, and any interval excludes 1.
bool call_change(Draft& draft);

/// Marks an inconclusive row whose interval, if it has one, leaves room for a large slowdown.
void mark_if_unresolved(Draft& draft);

/// For a row without paired rounds that shows no change. `is_calm` says whether noise explains what it shows.
/// `set_undecided_interval` sets the interval that says what the row could hide.
void give_unpaired_verdict(Draft& draft, bool is_calm, const std::function<void()>& set_undecided_interval);

/// For two bare numbers.
void judge_by_threshold(Draft& draft);

}  // namespace benchgate
