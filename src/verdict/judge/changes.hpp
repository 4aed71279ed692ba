#pragma once

#include <span>
#include <vector>

#include "core/model/change.hpp"
#include "core/model/history.hpp"
#include "core/model/policy.hpp"

// Finds where benchmarks changed. The dashboard, the API and `benchgate changes` all ask here, and get the
// same commit and size for a change however far back each of them looks.

namespace benchgate {

/// No search covers more than this many of the latest measured commits.
inline constexpr std::size_t searched_history_length = 2000;

/// How many of a benchmark's latest values decide the changes among its latest `count`.
std::size_t values_needed(std::size_t count);

/// Changes beyond each benchmark's threshold, newest first. None spans a change of the testbed. `judged` are
/// the verdicts of the commits' own runs, which are better evidence, and replace the steps that repeat them.
std::vector<Change> find_changes(const History& history, const Policy& policy,
                                 std::span<const Change> judged = {});

/// Newest first, and within one commit the largest first.
void sort_changes(std::vector<Change>& changes);

}  // namespace benchgate
