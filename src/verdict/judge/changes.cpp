#include "verdict/judge/changes.hpp"

#include <algorithm>
#include <cmath>

#include "verdict/judge/decide.hpp"
#include "verdict/stats/change_points.hpp"

namespace benchgate {
namespace {

// Values are searched in windows that are counted back from the latest. What a window finds does not depend
// on any older value, so a caller that wants only recent changes need not load the rest.
constexpr std::size_t first_window = 300;
constexpr std::size_t later_window = 600;
/// A window leaves its oldest values to the next one, which can see what came before them.
constexpr std::size_t window_overlap = 100;

/// Searches some of a benchmark's values. `positions` are their places in the history.
class StretchSearch {
 public:
  StretchSearch(const History& history, const Series& series, double threshold)
      : history_(history), series_(series), smallest_(std::log1p(threshold)) {}

  /// Within one epoch.
  std::vector<Change> changes_in(std::span<const std::size_t> positions) const {
    std::vector<std::size_t> positive;
    std::vector<double> logs;
    std::vector<double> signs;
    for (const std::size_t position : positions) {
      const double value = series_.values[position];
      signs.push_back(value > 0 ? 1 : 0);
      if (value <= 0) continue;
      positive.push_back(position);
      logs.push_back(std::log(value));
    }
    // Zero has no logarithm, so steps to and from it are found apart from the others.
    std::vector<Change> crossings;
    if (positive.size() < positions.size()) {
      for (const stats::Shift& shift : stats::find_shifts(signs, 0.5)) {
        if (!shift.gradual) crossings.push_back(change_for(shift, positions));
      }
    }
    std::vector<Change> changes = crossings;
    for (const stats::Shift& shift : stats::find_shifts(logs, smallest_)) {
      const Change change = change_for(shift, positive);
      const auto lies_within = [&](const Change& crossing) {
        return crossing.position.current > change.position.previous &&
               crossing.position.current <= change.position.current;
      };
      if (std::ranges::none_of(crossings, lies_within)) changes.push_back(change);
    }
    return changes;
  }

 private:
  Change change_for(const stats::Shift& shift, std::span<const std::size_t> positions) const {
    const Sides<double> level{series_.values[positions[shift.before]],
                              series_.values[positions[shift.after]]};
    const Evidence evidence{.metric = series_.metric,
                            .status = {Status::ok, Status::ok},
                            .value = {level.previous, level.current},
                            .is_established = true};
    return {.id = series_.id,
            .verdict = decide(evidence, {}).verdict,
            .kind = shift.gradual ? ChangeKind::creep : ChangeKind::step,
            .commit = {history_.commits[positions[shift.from]], history_.commits[positions[shift.to]]},
            .position = {positions[shift.from], positions[shift.to]},
            .metric = series_.metric,
            .level = level,
            .confirmed = shift.confirmed};
  }

  const History& history_;
  const Series& series_;
  double smallest_;
};

std::vector<Change> steps_and_creeps(const History& history, const Series& series, double threshold) {
  const std::size_t length = history.commits.size();
  std::vector<std::size_t> positions;
  for (std::size_t position = length - std::min(length, searched_history_length); position < length;
       ++position) {
    if (std::isfinite(series.values[position])) positions.push_back(position);
  }
  std::vector<std::size_t> epoch_ends = history.epoch_starts_of(series);
  epoch_ends.push_back(length);
  const StretchSearch search(history, series, threshold);
  // The position of the value that lies so many before the end; zero if there are not so many.
  const auto counted_back = [&](std::size_t count) {
    return count <= positions.size() ? positions[positions.size() - count] : 0;
  };
  const auto within = [&](std::size_t begin, std::size_t end) {
    return std::span(std::ranges::lower_bound(positions, begin),
                     std::ranges::lower_bound(positions, std::max(begin, end)));
  };

  std::vector<Change> changes;
  for (std::size_t reach = first_window, end = length; end > 0; reach += later_window) {
    // A change in the older half of the overlap has too little before it to be judged by this window.
    const bool is_last = reach > positions.size();
    const std::size_t trusted = is_last ? 0 : counted_back(reach - window_overlap / 2);
    std::size_t next_end = is_last ? 0 : counted_back(reach - window_overlap);
    std::size_t begin = counted_back(reach);
    for (const std::size_t epoch_end : epoch_ends) {
      for (Change& change : search.changes_in(within(begin, std::min(epoch_end, end)))) {
        // Only the latest values can still be confirmed.
        const bool is_stale = !change.confirmed && std::min(epoch_end, end) <= positions.back();
        if (is_stale || change.position.current < trusted) continue;
        next_end = std::min(next_end, change.position.previous + 1);
        changes.push_back(std::move(change));
      }
      begin = std::max(begin, epoch_end);
    }
    end = next_end;
  }
  return changes;
}

}  // namespace

std::size_t values_needed(std::size_t count) {
  std::size_t reach = first_window;
  while (reach - window_overlap < count) reach += later_window;
  return reach;
}

std::vector<Change> find_changes(const History& history, const Policy& policy,
                                 std::span<const Change> judged) {
  std::vector<Change> changes(judged.begin(), judged.end());
  for (const Series& series : history.series) {
    for (Change& change : steps_and_creeps(history, series, policy.gate_for(series.id).threshold)) {
      // Noise can move a step by one commit.
      const auto says_the_same = [&](const Change& known) {
        return change.kind == ChangeKind::step && known.id == change.id && known.verdict == change.verdict &&
               known.position.current >= change.position.previous &&
               known.position.previous <= change.position.current;
      };
      if (std::ranges::none_of(judged, says_the_same)) changes.push_back(std::move(change));
    }
  }
  sort_changes(changes);
  return changes;
}

void sort_changes(std::vector<Change>& changes) {
  std::ranges::stable_sort(changes, std::greater{}, [](const Change& change) {
    return std::pair(change.position.current, std::abs(std::log(change.ratio().value_or(INFINITY))));
  });
}

}  // namespace benchgate
