#include "jobs/fixes.hpp"

#include <algorithm>
#include <utility>

#include "core/util/text.hpp"
#include "reporting/store/commits.hpp"
#include "reporting/store/regressions.hpp"
#include "reporting/store/runs.hpp"

namespace benchgate {

const Row* LaterReport::find(const RegressedRow& one) const {
  const Row* renamed = rows.find({.id = {one.row.id.suite, one.later_name, one.row.id.metric}});
  return renamed != nullptr ? renamed : rows.find(one.row);
}

LaterReport later_report(const store::Database& database, store::Id repository, const Report& report,
                         RowIndex rows, store::Id except) {
  LaterReport later{std::move(rows), report.revision.current.commit};
  if (std::ranges::count(report.rows, Verdict::improved, &Row::verdict) == 0) return later;
  for (const Regression& known : store::list_regressions(
           database, repository, {.testbed = report.testbed.name, .most = recent_records})) {
    if (known.id == except || known.state == RegressionState::not_reproduced) continue;
    for (const RegressedRow& one : known.rows) {
      const Row* now = one.fixed_by == later.commit ? later.find(one) : nullptr;
      if (now != nullptr) later.spent_by(*now) *= one.row.worsening().value_or(1);
    }
  }
  return later;
}

bool note_fixes(Regression& regression, LaterReport& later) {
  const bool is_accepted = regression.state == RegressionState::accepted;
  bool changed = false;
  for (RegressedRow& one : regression.rows) {
    const Row* now = later.find(one);
    if (!one.fixed_by.empty() || now == nullptr) continue;
    if (now->id != one.row.id)
      changed = std::exchange(one.later_name, now->id.name) != now->id.name || changed;
    if (undoes(*now, one.row, later.spent_by(*now))) {
      one.fixed_by = later.commit;
      changed = true;
    } else if (now->verdict == Verdict::improved && !is_accepted) {
      regression.note =
          "It had improved again by " + short_commit(later.commit) + ", but not to its old level.";
      changed = true;
    }
  }
  if (changed && !is_accepted &&
      std::ranges::none_of(regression.rows, [](const RegressedRow& one) { return one.fixed_by.empty(); })) {
    regression.state = RegressionState::fixed;
    regression.fixed_by = later.commit;
    regression.note.clear();
  }
  return changed;
}

bool note_stored_fixes(const store::Database& database, Regression& regression) {
  const std::int64_t depth =
      store::find_commit(database, regression.repository, regression.range.current).value().depth;
  bool changed = false;
  for (const store::Id run : store::later_runs(database, regression.repository, regression.testbed, depth)) {
    if (regression.state == RegressionState::fixed) break;
    const auto report = store::load_report(database, regression.repository, run);
    if (!report) continue;
    LaterReport later =
        later_report(database, regression.repository, *report, RowIndex(report->rows), regression.id);
    changed = note_fixes(regression, later) || changed;
  }
  return changed;
}

}  // namespace benchgate
