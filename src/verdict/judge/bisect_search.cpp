#include "verdict/judge/bisect_search.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <set>
#include <utility>

#include "core/model/policy.hpp"
#include "core/util/glob.hpp"
#include "verdict/judge/regression_rules.hpp"

namespace benchgate {
namespace {

/// A benchmark that hangs at the bad end may be merely very slow before it. A small change is another matter.
Speed speed_of_failing(const Row& row) {
  const bool is_far_slower = row.verdict == Verdict::regressed && row.ratio &&
                             row.metric.towards_worse(std::log(*row.ratio)) > std::log1p(large_slowdown);
  if (row.newly_fails() || is_far_slower) return Speed::slow;
  return row.unresolved ? Speed::undecided : Speed::fast;
}

Speed speed_of_slowed(const Row& row, const Row& sought) {
  const auto worsening = [&](double ratio) { return row.metric.towards_worse(std::log(ratio)); };
  // A change from or to zero has no ratio, and any large one serves as well.
  const double whole = sought.ratio ? worsening(*sought.ratio) : std::numbers::ln2;
  if (row.verdict == Verdict::regressed) {
    // A drift that passes the threshold early must not lead the search away from a step that is most of the
    // slowdown. The share lies between those of two and of three equal steps.
    constexpr double least_share = 0.4;
    const bool is_minor = sought.ratio && row.ratio && worsening(*row.ratio) < least_share * whole;
    return is_minor ? Speed::fast : Speed::slow;
  }
  if (!row.is_undecided()) return Speed::fast;
  if (!row.interval) return Speed::undecided;
  // Too noisy for the threshold, but perhaps not to tell which end it is nearer to.
  const double one = worsening(row.interval->low);
  const double other = worsening(row.interval->high);
  if (std::max(one, other) < whole / 2) return Speed::fast;
  return std::min(one, other) > whole / 2 ? Speed::slow : Speed::undecided;
}

Speed speed_in(const RowIndex& measured, const Row& sought) {
  const Row* row = measured.find(sought);
  if (row == nullptr) return Speed::skipped;
  const bool ran = row->status.previous == Status::ok && row->status.current == Status::ok;
  if (sought.newly_fails()) return ran || row->newly_fails() ? speed_of_failing(*row) : Speed::skipped;
  return ran ? speed_of_slowed(*row, sought) : Speed::skipped;
}

/// The commit to measure next, if any can still narrow the range.
const Commit* next_probe(const BisectState& state, std::span<const Commit> range) {
  std::vector<const Commit*> untried;
  std::size_t run = 0;
  std::size_t longest_run = 0;
  const Commit* middle_of_longest = nullptr;
  for (std::size_t i = 1; i + 1 < range.size(); ++i) {
    const bool was_tried = std::ranges::count(state.skipped, range[i].id) > 0;
    if (!was_tried) untried.push_back(&range[i]);
    run = was_tried ? 0 : run + 1;
    if (run > longest_run) std::tie(longest_run, middle_of_longest) = std::pair(run, &range[i - run / 2]);
  }
  if (untried.empty()) return nullptr;
  // In a range this broken, or on a machine this noisy, the other commits would give no answer either.
  constexpr std::size_t most_skipped = 8;
  const std::size_t skipped = range.size() - 2 - untried.size();
  if (skipped >= most_skipped) return nullptr;
  // One broken commit is stepped over. Two suggest a broken stretch, which a jump leaves sooner.
  return skipped < 2 ? untried[(untried.size() - 1) / 2] : middle_of_longest;
}

/// A state like this one, which takes those of its rows.
template <typename Predicate>
BisectState split_off(BisectState& state, const Predicate& is_taken) {
  std::vector<Row> all = std::exchange(state.rows, {});
  BisectState part = state;
  for (Row& row : all) (is_taken(row) ? part : state).rows.push_back(std::move(row));
  return part;
}

std::vector<BisectStep> narrow(BisectState state, const std::string& commit, const RowIndex& measured,
                               std::span<const Commit> line) {
  const auto has = [&](Speed speed) {
    return [&measured, speed](const Row& row) { return speed_in(measured, row) == speed; };
  };
  const auto slow = std::ranges::count_if(state.rows, has(Speed::slow));
  const auto fast = std::ranges::count_if(state.rows, has(Speed::fast));
  if (slow + fast == 0) {
    state.skipped.push_back(commit);
    return {next_step(std::move(state), line)};
  }
  // Undecided rows stay with the most, and the confirmation will tell whether they belong there.
  const bool is_fast = slow < fast;
  BisectState rest = split_off(state, has(is_fast ? Speed::slow : Speed::fast));
  (is_fast ? state.range.previous : state.range.current) = commit;
  (is_fast ? rest.range.current : rest.range.previous) = commit;
  std::vector steps{next_step(std::move(state), line)};
  if (!rest.rows.empty()) steps.push_back(next_step(std::move(rest), line));
  return steps;
}

BisectEnding ending_of_confirmed(const BisectState& state, std::span<const Commit> line) {
  const std::span<const Commit> range = commits_in(state.range, line);
  if (range.size() == 2) {
    const std::vector<std::string>& parents = range.back().parents;
    return !parents.empty() && parents.front() == range.front().id ? BisectEnding::culprit
                                                                   : BisectEnding::range;
  }
  return state.range == state.first_range && state.skipped.empty() ? BisectEnding::creep
                                                                   : BisectEnding::range;
}

BisectProgress conclude(BisectState state, const RowIndex& measured, std::span<const Commit> line) {
  const auto is_confirmed = [&](const Row& sought) {
    const Row* row = measured.find(sought);
    return row != nullptr && got_worse(*row) && (row->gated || !state.must_fail_check);
  };
  const auto is_skipped = [&](const Row& row) { return speed_in(measured, row) == Speed::skipped; };
  const bool was_measured = !std::ranges::all_of(state.rows, is_skipped);
  if (was_measured && state.range != state.first_range && std::ranges::any_of(state.rows, is_skipped)) {
    // Rows that do not work here have only followed the others, and need a search of their own.
    BisectState alone = split_off(state, is_skipped);
    alone.range = alone.first_range;
    BisectProgress progress = conclude(std::move(state), measured, line);
    progress.steps.push_back(next_step(std::move(alone), line));
    return progress;
  }
  if (was_measured && state.range != state.first_range && std::ranges::none_of(state.rows, is_confirmed)) {
    // No one commit shows it, so it is a creep or noise. The whole range tells which.
    const Sides<std::string> whole = state.range = state.first_range;
    return {.steps = {{std::move(state), whole}}};
  }

  BisectProgress progress;
  const auto& [first, last] = state.first_range;
  if (state.range.current != last) progress.further_ranges.push_back({state.range.current, last});
  const auto is_explained_in_part = [&](const Row& row) {
    return is_confirmed(row) && !is_about_as_large(row, *measured.find(row));
  };
  if (state.range.previous != first && std::ranges::any_of(state.rows, is_explained_in_part))
    progress.further_ranges.push_back({first, state.range.previous});

  if (!was_measured) {
    progress.results.push_back({BisectEnding::unmeasured, std::move(state)});
    return progress;
  }
  BisectState confirmed = split_off(state, is_confirmed);
  for (Row& row : confirmed.rows) row = *measured.find(row);
  const BisectEnding ending = ending_of_confirmed(confirmed, line);
  if (!confirmed.rows.empty()) progress.results.push_back({ending, std::move(confirmed)});
  if (!state.rows.empty()) progress.results.push_back({BisectEnding::not_reproduced, std::move(state)});
  return progress;
}

}  // namespace

bool got_worse(const Row& row) {
  return row.verdict == Verdict::regressed || row.newly_fails();
}

BisectStep next_step(BisectState state, std::span<const Commit> line) {
  const Commit* probe = next_probe(state, commits_in(state.range, line));
  Sides<std::string> ends = probe != nullptr ? Sides{state.first_range.previous, probe->id} : state.range;
  return {std::move(state), std::move(ends)};
}

BisectProgress take_step(BisectStep step, const std::vector<Row>& measured, std::span<const Commit> line) {
  const RowIndex index(measured);
  if (step.is_confirmation()) return conclude(std::move(step.state), index, line);
  return {.steps = narrow(std::move(step.state), step.ends.current, index, line)};
}

std::span<const Commit> commits_in(const Sides<std::string>& range, std::span<const Commit> line) {
  const auto first = std::ranges::find(line, range.previous, &Commit::id);
  const auto last = std::ranges::find(first, line.end(), range.current, &Commit::id);
  return last == line.end() ? line.first(0) : std::span(first, last + 1);
}

RowPatterns patterns_for_rows(const std::vector<Row>& rows) {
  std::set<std::string> suites;
  std::set<std::string> names;
  for (const Row& row : rows) {
    suites.insert(escape_glob(row.id.suite));
    names.insert(escape_glob(row.id.name));
    if (!row.previous_name.empty()) names.insert(escape_glob(row.previous_name));
  }
  return {{suites.begin(), suites.end()}, {names.begin(), names.end()}};
}

Probe judge_probe(const Report& report, const std::vector<Row>& sought) {
  const RowIndex measured(report.rows);
  std::set<Speed> speeds;
  Probe probe{.sought = sought.size(), .first_sought = sought.front().id};
  double worst = -HUGE_VAL;
  for (const Row& one : sought) {
    speeds.insert(speed_in(measured, one));
    const Row* row = measured.find(one);
    if (row != nullptr && row->newly_fails())
      probe.note = report.problems.empty() ? row->note : report.problems.front().message;
    if (row == nullptr || !row->ratio) continue;
    const double worsening = row->metric.towards_worse(std::log(*row->ratio));
    if (worsening < worst) continue;
    worst = worsening;
    probe.ratio = row->ratio;
  }
  // As in the search, a benchmark that gave an answer outweighs those that gave none.
  probe.speed = speeds.contains(Speed::slow) ? Speed::slow : *speeds.begin();
  if (probe.speed == Speed::undecided) probe.note = "too noisy to tell";
  if (probe.speed == Speed::skipped && probe.note.empty())
    probe.note = report.problems.empty() ? "a benchmark is missing" : report.problems.front().message;
  return probe;
}

}  // namespace benchgate
