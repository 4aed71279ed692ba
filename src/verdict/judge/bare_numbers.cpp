#include "verdict/judge/bare_numbers.hpp"

#include <cmath>

namespace benchgate {

void weigh_bare_numbers(Draft& draft) {
  Evidence& evidence = draft.evidence;
  evidence.basis = Basis::threshold;
  evidence.is_beyond_noise = true;
  if (std::abs(std::log(evidence.ratio())) <= draft.tick_margin) evidence.objection = Reason::one_tick;
}

}  // namespace benchgate
