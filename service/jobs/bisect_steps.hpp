#pragma once

#include "core/model/regression.hpp"
#include "reporting/store/jobs.hpp"

// Drives verdict/judge/bisect_search.hpp. A search's whole state is the record, and each step is queued in
// the transaction that ends the last, so it goes on after any stop.

namespace benchgate {

/// For a stored record: a commit inside its range, or at last the range's two ends.
void queue_bisect_step(store::Database& database, Regression& regression);

/// A step that belongs to no record: it measures this one's benchmarks between two other commits. What it
/// finds is a new regression, or a fix.
void queue_comparison(store::Database& database, const Regression& regression,
                      const Sides<std::string>& ends);

/// Narrows the job's record. Rows that part ways get a record each.
void take_bisect_step(store::Database& database, const store::Job& job, store::Id run, const Report& report);

}  // namespace benchgate
