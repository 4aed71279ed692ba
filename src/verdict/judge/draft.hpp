#pragma once

#include "core/model/policy.hpp"
#include "verdict/judge/evidence.hpp"
#include "verdict/judge/pairing.hpp"

namespace benchgate {

/// A row under way: what its two sides reported, its rules, and the evidence that a method fills in.
struct Draft {
  BenchmarkId id;
  std::string previous_name;
  bool same_identity = false;
  Axes axes;
  Gate gate;
  Evidence evidence;

  /// One robust summary for each process, in the current side's unit. NaN is a gap.
  Sides<std::vector<double>> samples;
  /// The plain mean of each of those processes, from which nothing was trimmed.
  Sides<std::vector<double>> means;
  /// The relative deviation that a side's one file showed.
  Sides<std::optional<double>> noise;
  /// The change that one tick of the timer, or the last printed digit, makes.
  double tick_margin = 0;
  /// Every process of a side reported the same value.
  bool is_constant = false;
  /// The current side's processes in which a rate fell to zero, if none of the previous side's did.
  int stalls = 0;

  /// How many processes reported an error for it.
  Sides<int> failures;
  /// The harness's words on why a side skipped or failed it.
  Sides<std::string> message;
  std::string previous_unit;
  std::shared_ptr<const Outputs> outputs;
};

/// Fills in all but the statistics. If the evidence then has no ratio, no method has anything to add.
Draft draft_row(const Pairing& pairing, Basis basis, const Policy& policy);

/// Has the row decided, and words its note.
Row finish_row(Draft draft);
std::vector<Row> finish_rows(std::vector<Draft> drafts);

}  // namespace benchgate
