#pragma once

#include "core/model/policy.hpp"
#include "core/model/work.hpp"
#include "verdict/judge/evidence.hpp"

namespace benchgate {

/// The fields of a Row that are decided and not measured. Row says what each means.
struct Judgement {
  Verdict verdict = Verdict::inconclusive;
  Reason reason = Reason::none;
  Basis basis = Basis::threshold;
  double threshold = 0;
  std::optional<Interval> interval;
  bool gated = true;
  bool looks_changed = false;
  bool unresolved = false;
  bool suspected = false;
};

/// The only code that gives a row its verdict, whichever method the evidence comes from.
Judgement decide(const Evidence& evidence, const Gate& gate);

/// Why a gain does not count when the work changed in this way, if it does not.
Reason refusal_for(Work work);

/// Takes back a gain whose work was traced only after its rounds.
void refuse_gain(Row& row, Work work);

/// Whether a ratio is a change of more than `threshold`, in either direction.
bool beyond(double ratio, double threshold);

}  // namespace benchgate
