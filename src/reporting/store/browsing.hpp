#pragma once

#include <span>

#include "reporting/store/history.hpp"

// Pages of a history, for people to look at. None takes longer for the history being long.

namespace benchgate::store {

struct Measurement {
  Id row = 0;
  std::string commit;
  std::string subject;
  std::int64_t committed_at = 0;
  /// One more than the number of its first-parent ancestors.
  std::int64_t position = 0;
  /// Zero for an imported one.
  Id run = 0;
  /// What the run compared it with.
  std::string previous;
  Testbed testbed;
};

struct Point {
  Measurement measurement;
  double value = 0;
  Outcome outcome;
  Sampling sampling = Sampling::own;
};

/// Newest first, starting below `before`. Each word of `search` must be a part of the name, in any case.
struct Page {
  std::size_t most = 0;
  std::int64_t before = INT64_MAX;
  std::string search;
};

/// It grows whenever the testbed's results change.
std::int64_t revision_of(const Database& database, const HistoryScope& scope);

/// The default branch's measured commits, by position. The search covers ids and subjects.
std::vector<Measurement> list_measurements(const Database& database, const HistoryScope& scope,
                                           const Page& page);

std::optional<Measurement> find_measurement(const Database& database, const HistoryScope& scope,
                                            const std::string& commit);

/// By row.
std::vector<Benchmark> search_benchmarks(const Database& database, Id repository, const Page& page);

/// One benchmark's values on the default branch, by position, but oldest first.
std::vector<Point> load_points(const Database& database, const HistoryScope& scope, Id benchmark,
                               const Page& page);

struct Cell {
  /// Among the measurements that were asked for.
  std::size_t index = 0;
  double value = 0;
  Outcome outcome;
  Sampling sampling = Sampling::own;
};

/// Visits each benchmark's values at these commits, oldest first. The commits are neighbours, oldest first
/// too. Of more than `most_values`, the oldest are left out.
void visit_cells(const Database& database, const HistoryScope& scope, std::span<const Measurement> commits,
                 std::span<const Benchmark> benchmarks,
                 const std::function<void(const Benchmark&, std::span<const Cell>)>& visit,
                 std::size_t most_values = SIZE_MAX);

}  // namespace benchgate::store
