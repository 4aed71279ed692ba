#pragma once

#include <vector>

#include "model/change.hpp"
#include "model/history.hpp"
#include "model/policy.hpp"

namespace benchgate {

/// The search takes time in the square of the length, so it covers this many of the latest commits.
inline constexpr std::size_t searched_history_length = 2000;

/// Lasting changes beyond each benchmark's threshold, newest first. None spans a change of the testbed.
std::vector<Change> find_changes(const History& history, const Policy& policy);

}  // namespace benchgate
