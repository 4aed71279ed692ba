#include "jobs/bisect_steps.hpp"

#include <algorithm>
#include <map>
#include <utility>

#include "jobs/regressions.hpp"
#include "reporting/store/commits.hpp"
#include "reporting/store/regressions.hpp"
#include "reporting/store/repositories.hpp"
#include "verdict/judge/bisect_search.hpp"
#include "verdict/judge/regression_rules.hpp"

namespace benchgate {
namespace {

BisectState state_of(const Regression& regression) {
  BisectState state{.first_range = regression.first_range,
                    .range = regression.range,
                    .skipped = regression.skipped,
                    .must_fail_check = true};
  for (const RegressedRow& one : regression.rows) state.rows.push_back(one.row);
  return state;
}

/// A record for this part of the other's search. It has no id yet.
Regression record_of(const BisectState& state, const Regression& whole) {
  std::map<const Row*, const RegressedRow*> entries;
  RowIndex known;
  for (const RegressedRow& one : whole.rows) {
    known.add(one.row);
    entries[&one.row] = &one;
  }
  Regression record = whole;
  record.id = 0;
  record.range = state.range;
  record.skipped = state.skipped;
  record.rows.clear();
  for (const Row& row : state.rows) {
    const RegressedRow* earlier = entries[known.find(row)];
    record.rows.push_back(earlier != nullptr ? *earlier : RegressedRow{});
    record.rows.back().row = row;
  }
  return record;
}

store::Job step_for(const store::Database& database, const Regression& regression,
                    const Sides<std::string>& ends, std::optional<store::Id> record) {
  RowPatterns patterns = patterns_for_rows(state_of(regression).rows);
  const auto repositories = store::list_repositories(database);
  return {.repository_id = regression.repository,
          .kind = store::JobKind::bisect,
          .branch =
              std::ranges::find(repositories, regression.repository, &store::Repository::id)->default_branch,
          .head = ends.current,
          .fields = store::BisectFields{ends.previous, record},
          .suites = std::move(patterns.suites),
          .filters = std::move(patterns.filters)};
}

void queue_step(store::Database& database, Regression& regression, const Sides<std::string>& ends) {
  store::save_regression(database, regression);
  store::add_batch(database, step_for(database, regression, ends, regression.id), {&regression.testbed, 1});
}

/// In a backlog, the culprit's own job may have made a record of them already.
void drop_recorded_rows(const store::Database& database, Regression& regression) {
  const std::int64_t depth =
      store::find_commit(database, regression.repository, regression.range.current).value().depth;
  for (const Regression& other : store::list_regressions(
           database, regression.repository, {.testbed = regression.testbed, .after_depth = depth - 1})) {
    const bool has_same_range = other.range == regression.range &&
                                other.state != RegressionState::not_reproduced &&
                                !store::active_step(database, other.id);
    if (other.id == regression.id || (other.culprit != regression.range.current && !has_same_range)) continue;
    RowIndex known;
    for (const RegressedRow& one : other.rows) known.add(one.row);
    std::erase_if(regression.rows, [&](const RegressedRow& one) { return known.find(one.row) != nullptr; });
  }
}

/// The records of the searches that have ended.
std::vector<Regression> ended_records(const store::Database& database, const Regression& whole,
                                      const std::vector<BisectResult>& results, store::Id run) {
  std::vector<Regression> records;
  for (const auto& [ending, state] : results) {
    Regression record = record_of(state, whole);
    drop_recorded_rows(database, record);
    record.note = ending_note(ending, "commit");
    if (ending == BisectEnding::culprit) record.culprit = record.range.current;
    if (ending == BisectEnding::not_reproduced) record.state = RegressionState::not_reproduced;
    if (ending != BisectEnding::not_reproduced && ending != BisectEnding::unmeasured) record.run = run;
    if (!record.rows.empty()) records.push_back(std::move(record));
  }
  return records;
}

}  // namespace

void queue_bisect_step(store::Database& database, Regression& regression) {
  const std::vector<Commit> line = store::commits_between(database, regression.repository, regression.range);
  if (line.size() < 2) {
    regression.note = "It was not bisected, because the server does not know the commits in its range.";
    return store::save_regression(database, regression);
  }
  queue_step(database, regression, next_step(state_of(regression), line).ends);
}

void queue_comparison(store::Database& database, const Regression& regression,
                      const Sides<std::string>& ends) {
  if (ends.previous != ends.current)
    store::add_batch(database, step_for(database, regression, ends, std::nullopt), {&regression.testbed, 1});
}

void take_bisect_step(store::Database& database, const store::Job& job, store::Id run, const Report& report) {
  const auto& [previous, record_id] = job.as<store::BisectFields>();
  if (!record_id) return track_regressions(database, job.repository_id, run, report, RunOrigin::search);
  const Regression whole = store::find_regression(database, job.repository_id, *record_id).value();
  const BisectProgress progress =
      take_step({state_of(whole), {previous, job.head}}, report.rows,
                store::commits_between(database, whole.repository, whole.first_range));
  for (const Sides<std::string>& range : progress.further_ranges) queue_comparison(database, whole, range);
  // The first part stays in the record, and the others get new ones.
  store::Id id = whole.id;
  for (const auto& [state, ends] : progress.steps) {
    Regression record = record_of(state, whole);
    record.id = std::exchange(id, 0);
    queue_step(database, record, ends);
  }
  for (Regression& record : ended_records(database, whole, progress.results, run)) {
    record.id = std::exchange(id, 0);
    save_and_announce(database, record);
  }
  if (id != 0) store::remove_regression(database, id);
}

}  // namespace benchgate
