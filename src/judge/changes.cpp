#include "judge/changes.hpp"

#include <algorithm>
#include <cmath>

#include "stats/change_points.hpp"

namespace benchgate {
namespace {

void add_changes(const History& history, const Series& series, std::size_t first, std::size_t end,
                 double threshold, std::vector<Change>& changes) {
  std::vector<double> logs;
  std::vector<std::size_t> positions;
  for (std::size_t position = first; position < end; ++position) {
    if (!(series.values[position] > 0)) continue;
    logs.push_back(std::log(series.values[position]));
    positions.push_back(position);
  }
  for (const stats::Shift& shift : stats::find_shifts(logs, std::log1p(threshold))) {
    const bool worse = (shift.level_after > shift.level_before) == (series.better == Better::lower);
    changes.push_back(
        {.id = series.id,
         .verdict = worse ? Verdict::regressed : Verdict::improved,
         .gradual = shift.gradual,
         .commit = {history.commits[positions[shift.from]], history.commits[positions[shift.to]]},
         .position = positions[shift.to],
         .unit = series.unit,
         .level = {std::exp(shift.level_before), std::exp(shift.level_after)}});
  }
}

}  // namespace

std::vector<Change> find_changes(const History& history, const Policy& policy) {
  std::vector<Change> changes;
  for (const Series& series : history.series) {
    std::vector<std::size_t> epoch_ends = history.epoch_starts_of(series);
    epoch_ends.push_back(history.commits.size());
    const double threshold = policy.gate_for(series.id).threshold;
    std::size_t first = history.commits.size() - std::min(history.commits.size(), searched_history_length);
    for (const std::size_t end : epoch_ends) {
      add_changes(history, series, first, end, threshold, changes);
      first = std::max(first, end);
    }
  }
  std::ranges::stable_sort(changes, std::greater{}, &Change::position);
  return changes;
}

}  // namespace benchgate
