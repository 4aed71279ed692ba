#include "jobs/regressions.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "core/util/text.hpp"
#include "jobs/bisect_steps.hpp"
#include "jobs/fixes.hpp"
#include "reporting/store/commits.hpp"
#include "reporting/store/outbox_tasks.hpp"
#include "reporting/store/regressions.hpp"
#include "reporting/store/runs.hpp"
#include "verdict/judge/regression_rules.hpp"

namespace benchgate {
namespace {

bool share_a_row(const Regression& one, const Regression& other) {
  RowIndex rows;
  for (const RegressedRow& own : one.rows) rows.add(own.row);
  return std::ranges::any_of(other.rows,
                             [&](const RegressedRow& own) { return rows.find(own.row) != nullptr; });
}

class Tracker {
 public:
  Tracker(store::Database& database, store::Id repository, const Report& report, std::string base,
          RunOrigin origin)
      : database_(database),
        repository_(repository),
        report_(report),
        base_(std::move(base)),
        origin_(origin),
        head_(store::find_commit(database, repository, report.revision.current.commit).value()),
        start_(depth_of(base_).value_or(head_.depth - 1)) {}

  void close_fixed() {
    std::vector<Regression> unfixed = open_and_later_accepted();
    if (unfixed.empty()) return;
    LaterReport later = as_later_report();
    // An improvement goes to the largest regression that it can undo.
    std::ranges::stable_sort(unfixed, std::greater{}, [&](const Regression& regression) {
      double largest = 0;
      for (const RegressedRow& one : regression.rows) {
        const Row* now = later.find(one);
        if (one.fixed_by.empty() && now != nullptr && now->verdict == Verdict::improved)
          largest = std::max(largest, one.row.worsening().value_or(0));
      }
      return largest;
    });
    for (Regression& regression : unfixed) {
      if (!comes_after(regression) || !note_fixes(regression, later)) continue;
      if (regression.state == RegressionState::accepted) {
        store::save_regression(database_, regression);
        continue;
      }
      if (regression.state == RegressionState::fixed)
        search_for_fix(regression, report_.revision.previous.commit);
      save_and_announce(database_, regression);
      // One that works again may have come back slower, which only a comparison with a working commit shows.
      const auto lacks_baseline = [&](const RegressedRow& one) {
        const Row* now = later.find(one);
        return one.row.verdict == Verdict::failed && one.fixed_by == head_.id && now != nullptr &&
               !now->ratio;
      };
      if (can_measure() && std::ranges::any_of(regression.rows, lacks_baseline))
        queue_comparison(database_, regression, {regression.range.previous, head_.id});
    }
  }

  /// A job that was queued during a force push may compare with a later commit.
  bool runs_backwards() const {
    return start_ >= head_.depth && store::is_on_mainline(database_, repository_, base_);
  }

  /// The fix may lie before the commit at which it was first seen.
  void narrow_fixes() {
    LaterReport later = as_later_report();
    bool has_moved_a_fix = false;
    for (Regression& regression : store::list_regressions(
             database_, repository_, {.testbed = report_.testbed.name, .most = recent_records})) {
      const bool is_fixed = regression.state == RegressionState::fixed;
      if (is_fixed && depth_of(regression.fixed_by) <= head_.depth) continue;
      bool is_measured = false;
      bool has_changed = false;
      for (RegressedRow& one : regression.rows) {
        const Row* now = later.find(one);
        if (now == nullptr || one.fixed_by.empty() || depth_of(one.fixed_by) <= head_.depth ||
            !comes_after(regression) ||
            !store::is_on_mainline(database_, repository_, regression.range.current))
          continue;
        is_measured = true;
        if (!undoes(*now, one.row, later.spent_by(*now))) continue;
        one.fixed_by = head_.id;
        has_changed = has_moved_a_fix = true;
      }
      if (is_fixed && (has_changed || (is_measured && origin_ == RunOrigin::search))) {
        regression.fixed_by = std::ranges::max(regression.rows, {}, [&](const RegressedRow& one) {
                                return depth_of(one.fixed_by);
                              }).fixed_by;
        search_for_fix(regression,
                       regression.fixed_by == head_.id ? report_.revision.previous.commit : head_.id);
        save_and_announce(database_, regression);
      } else if (has_changed) {
        store::save_regression(database_, regression);
      }
    }
    if (!has_moved_a_fix) return;
    // The improvement at which it was first seen is free again, for a regression that came in between.
    for (Regression& regression : store::list_regressions(
             database_, repository_,
             {.state = RegressionState::open, .testbed = report_.testbed.name, .after_depth = head_.depth})) {
      if (note_stored_fixes(database_, regression)) save_and_announce(database_, regression);
    }
  }

  void open_new(store::Id run) {
    const Sides<std::string> range{base_, head_.id};
    const bool is_one_commit = !head_.parents.empty() && head_.parents.front() == range.previous;
    Regression found{.repository = repository_,
                     .testbed = report_.testbed.name,
                     .range = range,
                     .first_range = range,
                     .culprit = is_one_commit ? head_.id : "",
                     .run = run};
    for (const Row& row : report_.rows) {
      if (row.breaks_gate() && has_this_base(row)) found.rows.push_back({row});
    }
    if (const auto& acceptance = report_.acceptance) {
      found.state = RegressionState::accepted;
      found.accepted_by = acceptance->by.empty() ? "a label" : abbreviate(printable(acceptance->by), 100);
      found.reason = abbreviate(printable(acceptance->reason), 1000);
    }
    if (found.rows.empty()) return;
    for (Regression& known :
         store::list_regressions(database_, repository_, {.testbed = found.testbed, .after_depth = start_})) {
      if (known.state != RegressionState::not_reproduced) reconcile(known, found);
    }
    if (found.rows.empty()) return;
    // A backlog is measured backwards, so the fix may be known already.
    note_stored_fixes(database_, found);
    save_and_announce(database_, found);
    take_back_fixes(found);
    if (can_measure() && !is_one_commit && found.state == RegressionState::open)
      queue_bisect_step(database_, found);
  }

 private:
  bool can_measure() const { return origin_ != RunOrigin::upload; }

  /// An earlier record may have been given this one's fix before this one was known.
  void take_back_fixes(const Regression& found) {
    const auto claims = [&](const RegressedRow& other) {
      return !other.fixed_by.empty() && std::ranges::any_of(found.rows, [&](const RegressedRow& own) {
        return own.row.id == other.row.id && own.fixed_by == other.fixed_by;
      });
    };
    if (std::ranges::none_of(found.rows, claims)) return;
    for (Regression& known : store::list_regressions(database_, repository_,
                                                     {.testbed = found.testbed, .most = recent_records})) {
      if (known.id == found.id || std::ranges::none_of(known.rows, claims)) continue;
      Regression again = known;
      for (RegressedRow& one : again.rows) {
        if (claims(one)) one.fixed_by.clear();
      }
      if (again.state == RegressionState::fixed) again.state = RegressionState::open;
      again.fixed_by.clear();
      note_stored_fixes(database_, again);
      if (std::ranges::equal(known.rows, again.rows, {}, &RegressedRow::fixed_by, &RegressedRow::fixed_by))
        continue;
      if (known.state == RegressionState::fixed) resume_bisect(database_, again);
      save_and_announce(database_, again);
    }
  }

  LaterReport as_later_report() const {
    RowIndex rows;
    for (const Row& row : report_.rows) {
      if (has_this_base(row)) rows.add(row);
    }
    return later_report(database_, repository_, report_, std::move(rows));
  }

  /// The revert of an accepted regression is no fix of an earlier one.
  std::vector<Regression> open_and_later_accepted() const {
    const auto in_state = [&](RegressionState state) {
      return store::list_regressions(database_, repository_,
                                     {.state = state, .testbed = report_.testbed.name});
    };
    const std::vector<Regression> open = in_state(RegressionState::open);
    std::vector<Regression> all = open.empty() ? open : in_state(RegressionState::accepted);
    std::erase_if(all, [&](const Regression& accepted) {
      return std::ranges::none_of(open, [&](const Regression& one) {
        return share_a_row(one, accepted) && depth_of(one.range.current) < depth_of(accepted.range.current);
      });
    });
    all.insert(all.end(), open.begin(), open.end());
    return all;
  }

  /// A benchmark that failed is compared with a commit from before its record.
  bool comes_after(const Regression& regression) const {
    return depth_of(regression.range.current) <=
           (base_ == report_.revision.previous.commit ? start_ : head_.depth - 1);
  }

  /// Halves the commits between one that still had the regression and the one that is known to be fixed.
  void search_for_fix(Regression& regression, const std::string& unfixed) {
    regression.note.clear();
    if (depth_of(unfixed) < depth_of(regression.range.current)) return;
    const auto line = store::commits_between(database_, repository_, {unfixed, regression.fixed_by});
    if (line.size() <= 2) return;
    regression.note =
        fmt::format("The fix is among the {} commits after {}.", line.size() - 1, short_commit(unfixed));
    // A step needs a previous side that works.
    if ((origin_ == RunOrigin::schedule || origin_ == RunOrigin::search) &&
        base_ == report_.revision.previous.commit)
      queue_comparison(database_, regression, {unfixed, line[line.size() / 2].id});
  }

  bool has_this_base(const Row& row) const {
    return (row.previous_commit.empty() ? report_.revision.previous.commit : row.previous_commit) == base_;
  }

  std::optional<std::int64_t> depth_of(const std::string& commit) const {
    const auto stored = store::find_commit(database_, repository_, commit);
    return stored ? std::optional(stored->depth) : std::nullopt;
  }

  /// A backlog's tip and one of its commits see the same slowdown, in either order. It keeps the narrower
  /// range.
  void reconcile(Regression& known, Regression& found) {
    const std::int64_t known_end = depth_of(known.range.current).value();
    const std::int64_t known_start = depth_of(known.range.previous).value_or(known_end - 1);
    if (known_start >= start_ && known_end <= head_.depth) {
      drop_known_rows(known, found, known_start == start_ && known_end == head_.depth);
    } else if (known.culprit.empty() && !found.culprit.empty() && known_start < head_.depth) {
      take_rows(known, found);
    }
  }

  static void drop_known_rows(const Regression& known, Regression& found, bool has_same_range) {
    RowIndex rows;
    for (const RegressedRow& one : known.rows) rows.add(one.row);
    std::erase_if(found.rows, [&](const RegressedRow& one) {
      const Row* same = rows.find(one.row);
      return same != nullptr && (has_same_range || is_about_as_large(one.row, *same));
    });
  }

  void take_rows(Regression& known, Regression& found) {
    RowIndex rows;
    for (const RegressedRow& one : found.rows) rows.add(one.row);
    const auto is_explained = [&](const RegressedRow& one) {
      const Row* same = rows.find(one.row);
      return same != nullptr && is_about_as_large(one.row, *same);
    };
    if (!std::ranges::all_of(known.rows, is_explained)) {
      if (std::erase_if(known.rows, is_explained) > 0) store::save_regression(database_, known);
    } else if (found.id == 0) {
      cancel_bisect(database_, known, "the commit's own job found it");
      found.id = known.id;
      found.first_range = known.first_range;
    }
  }

  store::Database& database_;
  store::Id repository_;
  const Report& report_;
  /// It deals with the rows that were compared with this commit.
  std::string base_;
  RunOrigin origin_;
  Commit head_;
  /// That commit's depth.
  std::int64_t start_;
};

}  // namespace

void track_regressions(store::Database& database, store::Id repository, store::Id run, const Report& report,
                       RunOrigin origin) {
  if (!store::is_on_mainline(database, repository, report.revision.current.commit)) return;
  for (const std::string& base : base_commits(report)) {
    Tracker tracker(database, repository, report, base, origin);
    if (tracker.runs_backwards()) continue;
    tracker.narrow_fixes();
    tracker.close_fixed();
    tracker.open_new(run);
  }
}

void save_and_announce(store::Database& database, Regression& regression) {
  store::save_regression(database, regression);
  if (regression.state == RegressionState::accepted || regression.state == RegressionState::fixed)
    cancel_bisect(database, regression, "the regression is " + std::string(name_of(regression.state)));
  store::add_task(database, regression.repository, store::OutboxTaskKind::regression, regression.id);
}

void resume_bisect(store::Database& database, Regression& regression) {
  const bool is_own =
      store::list_runs(database, regression.repository, {.id = regression.run}).at(0).job.has_value();
  if (is_own && regression.state == RegressionState::open && regression.culprit.empty() &&
      !store::active_step(database, regression.id))
    queue_bisect_step(database, regression);
}

void cancel_bisect(store::Database& database, const Regression& regression, const std::string& reason) {
  if (const auto step = store::active_step(database, regression.id))
    store::end_job(database, step->id, store::JobState::cancelled, reason);
}

}  // namespace benchgate
