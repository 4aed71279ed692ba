#include "jobs/force_pushes.hpp"

#include <algorithm>
#include <iterator>

#include "jobs/fixes.hpp"
#include "jobs/regressions.hpp"
#include "reporting/store/commits.hpp"
#include "reporting/store/regressions.hpp"

namespace benchgate {

void follow_force_pushes(store::Database& database, store::Id repository, const std::string& tip) {
  const auto is_on_branch = [&](const std::string& id) {
    return store::is_on_mainline(database, repository, id);
  };
  auto records = store::list_regressions(database, repository, {.state = RegressionState::open});
  for (const RegressionState state : {RegressionState::fixed, RegressionState::accepted})
    std::ranges::move(store::list_regressions(database, repository, {.state = state, .most = recent_records}),
                      std::back_inserter(records));
  for (Regression& regression : records) {
    const RegressionState state = regression.state;
    if (!is_on_branch(regression.range.current)) {
      if (state != RegressionState::open) continue;
      regression.state = RegressionState::fixed;
      regression.fixed_by = tip;
      regression.note = "Its commit left the branch's line of first parents, as after a force push.";
      save_and_announce(database, regression);
      continue;
    }
    bool lost_a_fix = false;
    for (RegressedRow& one : regression.rows) {
      // A record that was closed above has rows without a fix.
      if (one.fixed_by.empty() ? state != RegressionState::fixed : is_on_branch(one.fixed_by)) continue;
      one.fixed_by.clear();
      lost_a_fix = true;
    }
    if (!lost_a_fix) continue;
    if (state == RegressionState::accepted) {
      store::save_regression(database, regression);
      continue;
    }
    regression.state = RegressionState::open;
    regression.fixed_by.clear();
    regression.note = "A force push brought it back.";
    note_stored_fixes(database, regression);
    resume_bisect(database, regression);
    save_and_announce(database, regression);
  }
}

}  // namespace benchgate
