#pragma once

#include "judge/observations.hpp"
#include "model/policy.hpp"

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
};

/// Fills in all but the statistics. Samples and values are in the current side's unit.
Draft draft_row(const Pairing& pairing, Basis basis, const Policy& policy);

/// Sets the ratio and its interval from the row's values and the bounds on the change.
void set_interval(Row& row, double low, double high, double alpha);

/// Whether a ratio is a change of more than `threshold`, in either direction.
bool beyond(double ratio, double threshold);

/// For a count without noise, which needs no ratio: it may have been zero.
void call_exact_change(Row& row);

/// Marks the row regressed or improved, as its ratio says.
void mark_changed(Draft& draft);

/// Does that if the ratio is beyond the row's threshold, and any interval excludes 1.
bool call_change(Draft& draft);

/// For two bare numbers.
void judge_by_threshold(Draft& draft);

}  // namespace benchgate
