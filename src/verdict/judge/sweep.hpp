#pragma once

#include <span>

#include "verdict/judge/draft.hpp"

namespace benchgate {

/// Weighs rows that have one value a side against each other, wherever a suite has enough of one kind. Those
/// rows get the basis `sweep`, and the others are left alone. `row_alpha` is each row's part of `alpha`, the
/// false-alarm rate.
void weigh_sweeps(std::span<Draft* const> drafts, double alpha, double row_alpha);

}  // namespace benchgate
