#include "jobs/bisect_steps.hpp"

#include <algorithm>
#include <cmath>
#include <set>

#include "core/util/glob.hpp"
#include "jobs/regressions.hpp"
#include "reporting/store/commits.hpp"
#include "reporting/store/regressions.hpp"
#include "reporting/store/repositories.hpp"
#include "verdict/judge/bisect_search.hpp"
#include "verdict/judge/regression_rules.hpp"

namespace benchgate {
namespace {

/// After so many commits that gave no answer, the range is reported as it is.
constexpr std::size_t most_skipped = 8;

Speed speed_in(const RowIndex& step, const Row& sought) {
  const Row* row = step.find(sought);
  if (row == nullptr) return Speed::skipped;
  // A change from or to zero has no ratio, and any large one serves as well.
  Suspect suspect{row->id};
  if (!sought.newly_fails())
    suspect.ratio = sought.ratio.value_or(sought.metric.better == Better::lower ? 2 : 0.5);
  return judge_probe({.rows = {*row}}, {&suspect, 1}).speed;
}

/// A drift that passes the threshold early must not lead the search away from a step that is most of the
/// slowdown. The share lies between those of two and of three equal steps.
Speed speed_for_search(const RowIndex& step, const Row& sought) {
  constexpr double least_share = 0.4;
  const Speed speed = speed_in(step, sought);
  if (speed != Speed::slow || !sought.ratio || !step.find(sought)->ratio) return speed;
  return std::log(*step.find(sought)->ratio) / std::log(*sought.ratio) < least_share ? Speed::fast
                                                                                     : Speed::slow;
}

/// Commits between the ends were measured against the first fast one.
void narrow_range(store::Database& database, Regression regression, const std::string& commit,
                  const RowIndex& step) {
  std::vector<Speed> speeds;
  speeds.reserve(regression.rows.size());
  for (const RegressedRow& one : regression.rows) speeds.push_back(speed_for_search(step, one.row));
  const auto slow = std::ranges::count(speeds, Speed::slow);
  const auto fast = std::ranges::count(speeds, Speed::fast);
  if (slow > 0 && fast > 0) {
    // Undecided rows stay with the most, and the last step will tell whether they belong there.
    const Speed rarer = slow < fast ? Speed::slow : Speed::fast;
    std::vector<bool> taken(speeds.size());
    for (std::size_t i = 0; i < speeds.size(); ++i) taken[i] = speeds[i] == rarer;
    Regression part = regression.split_off(taken);
    (rarer == Speed::slow ? part.range.current : part.range.previous) = commit;
    queue_bisect_step(database, part);
  }
  if (slow + fast == 0) {
    regression.skipped.push_back(commit);
  } else {
    (slow < fast ? regression.range.previous : regression.range.current) = commit;
  }
  queue_bisect_step(database, regression);
}

store::Job step_for(const store::Database& database, const Regression& regression,
                    const Sides<std::string>& ends) {
  std::set<std::string> suites;
  std::set<std::string> names;
  for (const auto& [row, fixed_by] : regression.rows) {
    suites.insert(escape_glob(row.id.suite));
    names.insert(escape_glob(row.id.name));
    if (!row.previous_name.empty()) names.insert(escape_glob(row.previous_name));
  }
  const auto repositories = store::list_repositories(database);
  return {.repository_id = regression.repository,
          .kind = store::JobKind::bisect,
          .branch =
              std::ranges::find(repositories, regression.repository, &store::Repository::id)->default_branch,
          .head = ends.current,
          .previous = ends.previous,
          .suites = {suites.begin(), suites.end()},
          .filters = {names.begin(), names.end()}};
}

void queue_step(store::Database& database, Regression& regression, const Sides<std::string>& ends) {
  store::save_regression(database, regression);
  store::Job job = step_for(database, regression, ends);
  job.regression = regression.id;
  store::add_batch(database, job, {&regression.testbed, 1});
}

/// In a backlog, the culprit's own job may have made a record of them already.
void drop_recorded_rows(const store::Database& database, Regression& regression) {
  const std::int64_t depth =
      store::find_commit(database, regression.repository, regression.range.current).value().depth;
  for (const Regression& other : store::list_regressions(
           database, regression.repository, {.testbed = regression.testbed, .after_depth = depth - 1})) {
    if (other.id == regression.id || other.culprit != regression.range.current) continue;
    RowIndex known;
    for (const RegressedRow& one : other.rows) known.add(one.row);
    std::erase_if(regression.rows, [&](const RegressedRow& one) { return known.find(one.row) != nullptr; });
  }
}

/// From fresh rounds, because a search picks its answer for having looked slow.
void conclude_search(store::Database& database, Regression regression, store::Id run, const RowIndex& step) {
  const auto is_confirmed = [&](const RegressedRow& one) {
    const Row* row = step.find(one.row);
    return row != nullptr && row->breaks_gate();
  };
  const bool was_measured = std::ranges::any_of(
      regression.rows, [&](const RegressedRow& one) { return speed_in(step, one.row) != Speed::skipped; });
  const auto& [first, last] = regression.first_range;
  const bool is_whole = regression.range.previous == first && regression.range.current == last;
  if (was_measured && !is_whole && std::ranges::none_of(regression.rows, is_confirmed)) {
    // No one commit shows it, so it is a creep or noise. The whole range tells which.
    regression.range = regression.first_range;
    return queue_step(database, regression, regression.range);
  }
  // The search found only one commit. Others may have added to that, or undone it.
  queue_comparison(database, regression, {regression.range.current, last});
  if (std::ranges::any_of(regression.rows, [&](const RegressedRow& one) {
        return is_confirmed(one) && !is_about_as_large(one.row, *step.find(one.row));
      }))
    queue_comparison(database, regression, {first, regression.range.previous});
  drop_recorded_rows(database, regression);
  if (regression.rows.empty()) return store::remove_regression(database, regression.id);
  std::vector<bool> is_unconfirmed;
  is_unconfirmed.reserve(regression.rows.size());
  for (const RegressedRow& one : regression.rows) is_unconfirmed.push_back(!is_confirmed(one));
  if (!was_measured) {
    regression.note = "The bisect's last step could not be built or run.";
    return save_and_announce(database, regression);
  }
  Regression doubtful = regression.split_off(is_unconfirmed);
  if (regression.rows.empty()) doubtful.id = regression.id;
  doubtful.state = RegressionState::not_reproduced;
  doubtful.note = "It may have been noise.";
  if (!doubtful.rows.empty()) save_and_announce(database, doubtful);
  if (regression.rows.empty()) return;

  for (RegressedRow& one : regression.rows) one.row = *step.find(one.row);
  regression.run = run;
  if (store::commits_between(database, regression.repository, regression.range).size() == 2) {
    regression.culprit = regression.range.current;
  } else {
    regression.note = is_whole && regression.skipped.empty()
                          ? "It built up in small steps, none of which passes the threshold."
                          : "The other commits in the range could not be built, run or decided.";
  }
  save_and_announce(database, regression);
}

}  // namespace

void queue_bisect_step(store::Database& database, Regression& regression) {
  const std::vector<Commit> line = store::commits_between(database, regression.repository, regression.range);
  if (line.size() < 2) {
    regression.note = "It was not bisected, because the server does not know the commits in its range.";
    return store::save_regression(database, regression);
  }

  Speeds speeds(line.size());
  for (std::size_t i = 0; i < line.size(); ++i) {
    if (std::ranges::count(regression.skipped, line[i].id) > 0) speeds[i] = Speed::skipped;
  }
  speeds.front() = Speed::fast;
  speeds.back() = Speed::slow;
  const auto probe = regression.skipped.size() < most_skipped ? next_probe(speeds) : std::nullopt;

  queue_step(database, regression,
             probe ? Sides<std::string>{regression.first_range.previous, line[*probe].id} : regression.range);
}

void queue_comparison(store::Database& database, const Regression& regression,
                      const Sides<std::string>& ends) {
  if (ends.previous != ends.current)
    store::add_batch(database, step_for(database, regression, ends), {&regression.testbed, 1});
}

void take_bisect_step(store::Database& database, const store::Job& job, store::Id run, const Report& report) {
  if (!job.regression) return track_regressions(database, job.repository_id, run, report, RunOrigin::search);
  Regression regression = store::find_regression(database, job.repository_id, job.regression.value()).value();
  const RowIndex step(report.rows);
  if (job.head == regression.range.current)
    return conclude_search(database, std::move(regression), run, step);
  narrow_range(database, std::move(regression), job.head, step);
}

}  // namespace benchgate
