#pragma once

#include "verdict/judge/draft.hpp"

namespace benchgate {

/// Nothing is known of the noise, so the evidence is only the ratio, and whether a tick of the clock explains
/// it.
void weigh_bare_numbers(Draft& draft);

}  // namespace benchgate
