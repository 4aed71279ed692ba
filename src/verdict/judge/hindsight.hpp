#pragma once

#include <span>

#include "core/model/change.hpp"
#include "core/model/policy.hpp"

namespace benchgate {

/// Two stored commits are judged by one value each, but the values after them say more. This brings their
/// rows into line with the `changes` of the whole history, in which the two commits have this `position`.
void judge_in_hindsight(std::span<Row> rows, std::span<const Change> changes, Sides<std::size_t> position,
                        const Policy& policy);

}  // namespace benchgate
