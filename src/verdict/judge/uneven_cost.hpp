#pragma once

#include <functional>
#include <optional>

#include "verdict/judge/draft.hpp"
#include "verdict/stats/estimate.hpp"

// Robust summaries discard the slowest calls and processes as noise. This is the check that what they
// discarded was the same on both sides.

namespace benchgate {

/// A difference between the sides that the robust estimate leaves out. More is worse.
struct UnevenCost {
  /// As a logarithm.
  double size = 0;
  /// The same, in standard errors. One slow process makes it 1, however slow, and k of them about √k.
  double strength = 0;
  /// The whole change, with nothing left out.
  double total = 0;
  /// The strength that very many processes would have to show.
  double needed_strength = 0;
};

struct UntrimmedValues {
  /// The plain means of the processes, or the calls of one process.
  Sides<std::vector<double>> values;
  /// What each side's robust summary is.
  Sides<double> typical;
  /// Equal indices are one round.
  bool are_paired = false;
};

/// Looks for an uneven cost that is beyond the row's threshold. If chance is no excuse for it, the evidence
/// becomes that of the plain means, whose bounds `set_bounds` sets. If chance is, the evidence only says what
/// the row could hide. `share_for` gives the row's part of the report's chances, from the cost's size.
std::optional<UnevenCost> weigh_uneven_cost(Draft& draft, const UntrimmedValues& untrimmed,
                                            const std::function<double(double)>& share_for,
                                            const std::function<void(const stats::Estimate&)>& set_bounds);

/// The same for one process a side. Its calls share its luck, so they can raise a suspicion but confirm none.
void weigh_uneven_calls(Draft& draft, const Pairing& pairing, double share);

}  // namespace benchgate
