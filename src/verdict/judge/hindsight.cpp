#include "verdict/judge/hindsight.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include "verdict/judge/rows.hpp"

namespace benchgate {
namespace {

/// One for a rise beyond the threshold, minus one for such a fall, and otherwise zero.
int direction_of(Sides<double> level, double threshold) {
  const auto [previous, current] = level;
  const bool differs =
      previous > 0 && current > 0 ? beyond(current / previous, threshold) : (previous > 0) != (current > 0);
  return !differs ? 0 : current > previous ? 1 : -1;
}

void leave_unconfirmed(Row& row, const Gate& gate, std::string note) {
  row.verdict = Verdict::inconclusive;
  row.history_disagrees = true;
  row.unresolved = row.worsening().value_or(1) > 1 + gate.bound();
  row.note = std::move(note);
}

void take_levels(Row& row, Sides<double> level) {
  if (*row.value.previous == level.previous && *row.value.current == level.current) return;
  row.value = {level.previous, level.current};
  row.ratio = Change{.level = level}.ratio();
  row.interval.reset();
}

/// `between` are the row's changes that lie wholly between its two commits, oldest first.
void follow_changes(Row& row, std::span<const Change* const> between, Sides<std::size_t> position,
                    const Gate& gate) {
  const bool is_backwards = position.previous > position.current;
  Sides<double> level{between.front()->level.previous, between.back()->level.current};
  if (is_backwards) {
    std::swap(level.previous, level.current);
    std::swap(position.previous, position.current);
  }
  const bool is_exact = between.size() == 1 && between.front()->position == position;
  const int direction = direction_of(level, is_exact ? 0 : gate.threshold);
  if (is_exact) take_levels(row, level);
  if (direction == 0 ||
      (!is_exact && direction != direction_of({*row.value.previous, *row.value.current}, gate.threshold)))
    return;

  if (between.back()->kind != ChangeKind::run) {
    row.basis = Basis::history;
    row.threshold = gate.threshold;
    row.note = is_exact ? "these are the levels before and after a change in its history"
                        : "its history has a change between these commits";
  }
  if (!between.back()->confirmed && !is_change(row.verdict))
    return leave_unconfirmed(row, gate, "its history has a step here that is still to be confirmed");
  const bool worse = (direction > 0) == (row.metric.better == Better::lower);
  row.verdict = worse ? Verdict::regressed : Verdict::improved;
  row.unresolved = false;
  row.gated = gate.enabled && (!worse || !row.ratio || beyond(*row.ratio, gate.fail_at));
  // That was the interval of two single values, which is not what decided.
  if (row.interval && row.interval->low <= 1 && row.interval->high >= 1) row.interval.reset();
}

}  // namespace

void judge_in_hindsight(std::span<Row> rows, std::span<const Change> changes, Sides<std::size_t> position,
                        const Policy& policy) {
  const std::size_t first = std::min(position.previous, position.current);
  const std::size_t last = std::max(position.previous, position.current);
  std::map<BenchmarkId, std::vector<const Change*>> overlapping;
  for (const Change& change : changes) {
    if (change.position.current > first && change.position.previous < last)
      overlapping[change.id].push_back(&change);
  }
  for (Row& row : rows) {
    if (!row.value.previous || !row.value.current) continue;
    const Gate gate = policy.gate_for(row.id);
    std::vector<const Change*>& own = overlapping[row.id];
    if (own.empty() && row.basis == Basis::history && is_change(row.verdict))
      leave_unconfirmed(row, gate, "its history has no lasting change between these commits");
    std::erase_if(own, [&](const Change* change) {
      return change->metric.unit() != row.metric.unit() || change->position.previous < first ||
             change->position.current > last;
    });
    std::ranges::sort(own, {}, [](const Change* change) { return change->position.current; });
    if (!own.empty()) follow_changes(row, own, position, gate);
  }
}

}  // namespace benchgate
