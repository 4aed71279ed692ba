#include "verdict/judge/history_index.hpp"

#include <algorithm>
#include <cmath>

#include "core/model/policy.hpp"
#include "core/util/units.hpp"

namespace benchgate {

HistoryIndex::HistoryIndex(const History& history, const Observations& current, const Renames& renames)
    : history_(history), commits_(history.commits.size()) {
  if (commits_ == 0 || current.benchmarks().empty()) return;
  for (const Series& series : history.series) by_id_.emplace(series.id, &series);
  // The rest are added later, so that values under the present name win.
  const ResultSet latest = history.results_at(commits_ - 1, current.benchmarks().begin()->first.suite);
  const Observations stored({&latest, 1});
  for (const Pairing& pairing : pair_up(stored, current, {})) {
    if (pairing.previous_name.empty()) continue;
    const auto found = by_id_.find({pairing.id.suite, pairing.previous_name, pairing.id.metric});
    if (found != by_id_.end()) by_id_.emplace(pairing.id, found->second);
  }
  for (const Series& series : history.series) {
    for (const std::string& name : new_names(renames, series.id.name))
      by_id_.emplace(BenchmarkId{series.id.suite, name, series.id.metric}, &series);
  }
}

std::size_t HistoryIndex::epoch_start(const Series& series) const {
  const auto starts = history_.epoch_starts_of(series);
  return starts.empty() ? 0 : starts.back();
}

std::optional<stats::Trajectory> HistoryIndex::trajectory_of(const Draft& draft) const {
  const Evidence& evidence = draft.evidence;
  const auto [begin, end] = by_id_.equal_range(draft.id);
  if (begin == end) return std::nullopt;
  // The extra place is for the previous value, when the history stops short of it.
  std::vector<double> past(commits_ + 1, std::nan(""));
  for (auto entry = begin; entry != end; ++entry) {
    const Series& series = *entry->second;
    const auto factor = conversion_factor(series.metric.unit(), evidence.metric.unit());
    for (std::size_t commit = epoch_start(series); factor && commit < commits_; ++commit) {
      const double value = *factor * series.values[commit];
      if (std::isnan(past[commit]) && value > 0 && std::isfinite(value)) past[commit] = std::log(value);
    }
  }
  const double previous = std::log(*evidence.value.previous);
  const bool already_last = commits_ > 0 && std::abs(past[commits_ - 1] - previous) < 1e-9;
  if (!already_last) past.back() = previous;

  const auto known = std::ranges::count_if(past, [](double value) { return !std::isnan(value); });
  if (static_cast<std::size_t>(known) < stats::shortest_past) return std::nullopt;
  return stats::Trajectory{std::move(past), std::log(*evidence.value.current)};
}

bool HistoryIndex::is_sometimes_zero(const BenchmarkId& id) const {
  const auto found = by_id_.find(id);
  if (found == by_id_.end()) return false;
  std::vector<int> zeros;
  for (const double value : std::span(found->second->values).subspan(epoch_start(*found->second))) {
    if (!std::isnan(value)) zeros.push_back(value <= 0 ? 1 : 0);
  }
  // One crossing is a change that stayed.
  return std::ranges::unique(zeros).begin() - zeros.begin() > 2;
}

}  // namespace benchgate
