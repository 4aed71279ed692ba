#pragma once

#include <span>
#include <string>
#include <vector>

#include "core/model/bisection.hpp"

// The bisect of both the command line and the server. They make the comparisons that it asks for, and keep
// its state between them. A `line` is a chain of first parents, oldest first, that holds the search's range.

namespace benchgate {

/// A search, and the two commits that it needs compared next.
struct BisectStep {
  BisectState state;
  Sides<std::string> ends;

  /// The range's own ends get fresh rounds at last, because a search picks its answer for having looked slow.
  bool is_confirmation() const { return ends.current == state.range.current; }
};

struct BisectResult {
  BisectEnding ending = BisectEnding::culprit;
  /// Rows that were confirmed are those of the confirmation.
  BisectState state;
};

struct BisectProgress {
  /// Rows that part ways go on in two searches, the larger first.
  std::vector<BisectStep> steps;
  std::vector<BisectResult> results;
  /// Other commits may have added to the change, or undone it. What got worse in these needs a new search.
  std::vector<Sides<std::string>> further_ranges;
};

/// Whether it is a row to search for.
bool got_worse(const Row& row);

BisectStep next_step(BisectState state, std::span<const Commit> line);

/// `measured` is what the step's comparison gave.
BisectProgress take_step(BisectStep step, const std::vector<Row>& measured, std::span<const Commit> line);

/// The range's commits, both ends included. Empty if the line lacks one of them.
std::span<const Commit> commits_in(const Sides<std::string>& range, std::span<const Commit> line);

/// Patterns that measure only these rows.
struct RowPatterns {
  std::vector<std::string> suites;
  std::vector<std::string> filters;
};
RowPatterns patterns_for_rows(const std::vector<Row>& rows);

/// Sums up a comparison for the sought rows. The probe's commits and subject are left empty.
Probe judge_probe(const Report& report, const std::vector<Row>& sought);

}  // namespace benchgate
