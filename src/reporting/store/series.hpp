#pragma once

#include "core/model/change.hpp"
#include "reporting/store/browsing.hpp"

namespace benchgate::store {

/// The default branch's latest measured commits, oldest first.
std::vector<Measurement> latest_measurements(const Database& database, const HistoryScope& scope,
                                             std::size_t most);

/// These commits and their epochs, with no series yet.
History history_along(std::span<const Measurement> commits);

/// Takes a history that holds one benchmark, and the changes that its commits' own runs reported.
using SeriesVisitor = std::function<void(const History&, std::span<const Change>)>;

/// Visits the benchmarks one at a time, so that memory stays small. Each has at most its latest
/// `most_values`.
void visit_series(const Database& database, const HistoryScope& scope, std::span<const Measurement> commits,
                  std::span<const Benchmark> benchmarks, std::size_t most_values, const SeriesVisitor& visit);

}  // namespace benchgate::store
