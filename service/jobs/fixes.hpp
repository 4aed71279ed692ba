#pragma once

#include <map>

#include "core/model/regression.hpp"
#include "reporting/store/database.hpp"
#include "verdict/judge/regression_rules.hpp"

// Which later runs undo a record's rows.

namespace benchgate {

/// How many records that are no longer open are looked at again, newest first.
inline constexpr std::size_t recent_records = 200;

/// A report that starts no earlier than the regressions that it is set against.
struct LaterReport {
  RowIndex rows;
  std::string commit;
  std::map<BenchmarkId, double> spent;

  const Row* find(const RegressedRow& one) const;
  /// How much of this row's improvement has undone other regressions.
  double& spent_by(const Row& row) { return spent.try_emplace(row.id, 1).first->second; }
};

/// For these of the report's rows. What its commit is known to have fixed in other records than `except` is
/// spent already, since several runs may see one improvement, as a backlog's tip and one of its commits do.
LaterReport later_report(const store::Database& database, store::Id repository, const Report& report,
                         RowIndex rows, store::Id except = 0);

/// Returns whether that changed anything. An accepted record stays accepted.
bool note_fixes(Regression& regression, LaterReport& later);

/// The same, for the runs of later commits that are stored already.
bool note_stored_fixes(const store::Database& database, Regression& regression);

}  // namespace benchgate
