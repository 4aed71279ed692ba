#pragma once

#include <span>
#include <string>
#include <vector>

#include "core/model/result.hpp"

namespace benchgate {

// A counter is only a name and a number, so its name has to tell the rest.
std::string counter_unit(const std::string& name);
Metric counter_metric(const std::string& name, std::optional<Better> better = std::nullopt);

/// A row for each of these metrics that a result has, as its main one or as a counter.
/// Throws InputError, with the choices, for a metric that none has.
std::vector<Result> rows_for_metrics(const std::vector<Result>& results,
                                     std::span<const std::string> metrics);

}  // namespace benchgate
