#pragma once

#include <span>

#include "core/model/change.hpp"
#include "verdict/judge/draft.hpp"

namespace benchgate {

/// Two stored commits are judged by one value each, but the values after them say more. This brings their
/// evidence into line with the `changes` of the whole history, in which the two commits have this `position`.
void weigh_in_hindsight(std::span<Draft> drafts, std::span<const Change> changes,
                        Sides<std::size_t> position);

}  // namespace benchgate
