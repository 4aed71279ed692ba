#include "verdict/judge/hindsight.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include "verdict/judge/decide.hpp"

namespace benchgate {
namespace {

/// One for a rise beyond the threshold, minus one for such a fall, and otherwise zero.
int direction_of(Sides<double> level, double threshold) {
  const auto [previous, current] = level;
  const bool differs =
      previous > 0 && current > 0 ? beyond(current / previous, threshold) : (previous > 0) != (current > 0);
  return !differs ? 0 : current > previous ? 1 : -1;
}

/// `between` are the row's changes that lie wholly between its two commits, oldest first.
void follow_changes(Draft& draft, std::span<const Change* const> between, Sides<std::size_t> position) {
  Evidence& evidence = draft.evidence;
  const bool is_backwards = position.previous > position.current;
  Sides<double> level{between.front()->level.previous, between.back()->level.current};
  if (is_backwards) {
    std::swap(level.previous, level.current);
    std::swap(position.previous, position.current);
  }
  const bool is_exact = between.size() == 1 && between.front()->position == position;
  const double threshold = is_exact ? 0 : draft.gate.threshold;
  const int direction = direction_of(level, threshold);
  if (direction == 0 ||
      direction != direction_of({*evidence.value.previous, *evidence.value.current}, threshold))
    return;

  evidence.is_established = between.back()->confirmed || is_change(decide(evidence, draft.gate).verdict);
  evidence.objection = Reason::none;
  if (between.back()->kind != ChangeKind::run) {
    evidence.basis = Basis::history;
    evidence.remark = Reason::change_in_history;
  }
  if (evidence.is_established) return;
  evidence.objection = evidence.doubt = Reason::step_has_not_lasted;
  // The search for changes has found that it stands out from the noise.
  evidence.is_beyond_noise = true;
}

}  // namespace

void weigh_in_hindsight(std::span<Draft> drafts, std::span<const Change> changes,
                        Sides<std::size_t> position) {
  const std::size_t first = std::min(position.previous, position.current);
  const std::size_t last = std::max(position.previous, position.current);
  std::map<BenchmarkId, std::vector<const Change*>> overlapping;
  for (const Change& change : changes) {
    if (change.position.current > first && change.position.previous < last)
      overlapping[change.id].push_back(&change);
  }
  for (Draft& draft : drafts) {
    Evidence& evidence = draft.evidence;
    if (!evidence.value.previous || !evidence.value.current) continue;
    std::vector<const Change*>& own = overlapping[draft.id];
    if (own.empty() && evidence.basis == Basis::history) {
      evidence.objection = Reason::no_lasting_change;
      evidence.is_beyond_noise = false;
    }
    std::erase_if(own, [&](const Change* change) {
      return change->metric.unit() != evidence.metric.unit() || change->position.previous < first ||
             change->position.current > last;
    });
    std::ranges::sort(own, {}, [](const Change* change) { return change->position.current; });
    if (!own.empty()) follow_changes(draft, own, position);
  }
}

}  // namespace benchgate
