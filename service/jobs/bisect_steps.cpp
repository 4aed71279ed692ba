#include "jobs/bisect_steps.hpp"

#include <algorithm>
#include <set>

#include "jobs/regressions.hpp"
#include "judge/bisect_search.hpp"
#include "judge/regression_rules.hpp"
#include "model/glob.hpp"
#include "store/commits.hpp"
#include "store/regressions.hpp"
#include "store/repositories.hpp"

namespace benchgate {
namespace {

/// After so many commits that gave no answer, the range is reported as it is.
constexpr std::size_t most_skipped = 8;

Speed speed_in(const RowIndex& step, const Row& sought) {
  const Row* row = step.find(sought);
  if (row == nullptr) return Speed::skipped;
  // A change from or to zero has no ratio, and any large one serves as well.
  const Suspect suspect{row->id, "", sought.ratio.value_or(sought.better == Better::lower ? 2 : 0.5)};
  return judge_probe({.rows = {*row}}, {&suspect, 1}).speed;
}

/// Commits between the ends were measured against the first fast one.
void narrow_range(store::Database& database, Regression regression, const std::string& commit,
                  const RowIndex& step) {
  std::vector<Speed> speeds;
  for (const RegressedRow& one : regression.rows) speeds.push_back(speed_in(step, one.row));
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

/// What the later commits must have added, if the two intervals leave room for that.
std::optional<Row> remainder_of(const Row& total, const Row& found) {
  if (!total.interval || !found.interval) return std::nullopt;
  Row rest = total;
  rest.value.previous = *total.value.previous * *found.ratio;
  rest.ratio = *total.ratio / *found.ratio;
  rest.interval = {total.interval->low / found.interval->high, total.interval->high / found.interval->low,
                   total.interval->confidence};
  const double least = total.better == Better::lower ? rest.interval->low : 1 / rest.interval->high;
  return least > 1 + total.threshold ? std::optional(rest) : std::nullopt;
}

void seek_remainder(store::Database& database, const Regression& regression, const RowIndex& step) {
  const Sides<std::string> range{regression.range.current, regression.first_range.current};
  Regression rest{.repository = regression.repository,
                  .testbed = regression.testbed,
                  .range = range,
                  .first_range = range,
                  .run = regression.run};
  for (const RegressedRow& one : regression.rows) {
    if (const auto row = remainder_of(one.row, *step.find(one.row))) rest.rows.push_back({*row});
  }
  if (!rest.rows.empty() && range.previous != range.current) queue_bisect_step(database, rest);
}

/// From fresh rounds, because a search picks its answer for having looked slow.
void conclude_search(store::Database& database, Regression regression, store::Id run, const RowIndex& step) {
  std::vector<bool> is_unconfirmed;
  bool was_measured = false;
  for (const RegressedRow& one : regression.rows) {
    const Row* row = step.find(one.row);
    is_unconfirmed.push_back(row == nullptr || row->verdict != Verdict::regressed);
    was_measured = was_measured || speed_in(step, one.row) != Speed::skipped;
  }
  if (!was_measured) {
    regression.note = "The bisect's last step could not be built or run.";
    return save_and_announce(database, regression);
  }
  Regression doubtful = regression.split_off(is_unconfirmed);
  if (regression.rows.empty()) doubtful.id = regression.id;
  doubtful.state = RegressionState::not_reproduced;
  doubtful.note = "It may have been noise, or have built up in several small steps.";
  if (!doubtful.rows.empty()) save_and_announce(database, doubtful);
  if (regression.rows.empty()) return;

  seek_remainder(database, regression, step);
  for (RegressedRow& one : regression.rows) one.row = *step.find(one.row);
  regression.run = run;
  if (store::commits_between(database, regression.repository, regression.range).size() == 2) {
    regression.culprit = regression.range.current;
  } else {
    regression.note = "The other commits in the range could not be built, run or decided.";
  }
  save_and_announce(database, regression);
}

}  // namespace

void queue_bisect_step(store::Database& database, Regression& regression) {
  const std::vector<Commit> line = store::commits_between(database, regression.repository, regression.range);
  if (line.size() < 2)
    regression.note = "It was not bisected, because the server does not know the commits in its range.";
  store::save_regression(database, regression);
  if (line.size() < 2) return;

  Speeds speeds(line.size());
  for (std::size_t i = 0; i < line.size(); ++i) {
    if (std::ranges::count(regression.skipped, line[i].id) > 0) speeds[i] = Speed::skipped;
  }
  speeds.front() = Speed::fast;
  speeds.back() = Speed::slow;
  const auto probe = regression.skipped.size() < most_skipped ? next_probe(speeds) : std::nullopt;

  std::set<std::string> suites;
  std::set<std::string> names;
  for (const auto& [row, fixed_by] : regression.rows) {
    suites.insert(escape_glob(row.id.suite));
    names.insert(escape_glob(row.id.name));
    if (!row.previous_name.empty()) names.insert(escape_glob(row.previous_name));
  }
  const auto repositories = store::list_repositories(database);
  const store::Job job{
      .repository_id = regression.repository,
      .kind = store::JobKind::bisect,
      .branch =
          std::ranges::find(repositories, regression.repository, &store::Repository::id)->default_branch,
      .head = probe ? line[*probe].id : regression.range.current,
      .previous = (probe ? regression.first_range : regression.range).previous,
      .suites = {suites.begin(), suites.end()},
      .filters = {names.begin(), names.end()},
      .regression = regression.id};
  store::add_batch(database, job, {&regression.testbed, 1});
}

void take_bisect_step(store::Database& database, const store::Job& job, store::Id run, const Report& report) {
  Regression regression = store::find_regression(database, job.repository_id, job.regression.value()).value();
  const RowIndex step(report.rows);
  if (job.head == regression.range.current)
    return conclude_search(database, std::move(regression), run, step);
  narrow_range(database, std::move(regression), job.head, step);
}

}  // namespace benchgate
