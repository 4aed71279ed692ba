#include "core/model/history.hpp"

#include <algorithm>
#include <cmath>

namespace benchgate {

std::vector<std::size_t> Series::sampling_changes() const {
  std::vector<std::size_t> changes;
  std::optional<Sampling> last;
  for (std::size_t commit = 0; commit < samplings.size(); ++commit) {
    if (std::isnan(values[commit])) continue;
    if (last && last != samplings[commit]) changes.push_back(commit);
    last = samplings[commit];
  }
  return changes;
}

std::vector<std::size_t> History::epoch_starts_of(const Series& one) const {
  std::vector<std::size_t> starts;
  std::ranges::set_union(epoch_starts, one.sampling_changes(), std::back_inserter(starts));
  return starts;
}

bool History::differs_in_sampling(const std::string& suite, Sampling sampling) const {
  for (std::size_t commit = commits.size(); commit-- > 0;) {
    for (const Series& one : series) {
      if (one.id.suite == suite && !std::isnan(one.values[commit]))
        return one.sampling_at(commit) != sampling;
    }
  }
  return false;
}

void History::add_commit(const std::string& commit, const Testbed& measured_on) {
  if (!commits.empty() && measured_on.starts_epoch_after(testbed)) epoch_starts.push_back(commits.size());
  commits.push_back(commit);
  if (std::string changes = library_changes(testbed.libraries, measured_on.libraries); !changes.empty())
    new_libraries[commit] = std::move(changes);
  // Results that name no device, or only some libraries, must not hide a change between their neighbours.
  Libraries libraries = std::move(testbed.libraries);
  for (const auto& [suite, versions] : measured_on.libraries) {
    for (const auto& [name, version] : versions) libraries[suite][name] = version;
  }
  if (!measured_on.device.empty() || testbed.device.empty()) testbed = measured_on;
  testbed.libraries = std::move(libraries);
}

void History::keep(std::size_t first, std::size_t end) {
  const auto cut = [&](auto& items) {
    items.resize(end);
    items.erase(items.begin(), items.begin() + static_cast<std::ptrdiff_t>(first));
  };
  cut(commits);
  for (Series& one : series) {
    cut(one.values);
    if (!one.samplings.empty()) cut(one.samplings);
  }
  std::erase_if(epoch_starts, [&](std::size_t start) { return start <= first || start >= end; });
  for (std::size_t& start : epoch_starts) start -= first;
}

ResultSet History::results_at(std::size_t commit, const std::string& suite) const {
  ResultSet results;
  for (const Series& one : series) {
    if (one.id.suite != suite || std::isnan(one.values[commit])) continue;
    results.benchmarks.push_back({.id = one.id, .metric = one.metric, .value = one.values[commit]});
  }
  return results;
}

}  // namespace benchgate
