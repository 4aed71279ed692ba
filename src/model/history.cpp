#include "model/history.hpp"

#include <cmath>

namespace benchgate {

void History::add_commit(const std::string& commit, const Testbed& measured_on) {
  if (!commits.empty() && measured_on.starts_epoch_after(testbed)) epoch_starts.push_back(commits.size());
  commits.push_back(commit);
  // Results that name no device must not hide a change between their neighbours.
  if (!measured_on.device.empty() || testbed.device.empty()) testbed = measured_on;
}

void History::keep(std::size_t first, std::size_t end) {
  const auto cut = [&](auto& items) {
    items.resize(end);
    items.erase(items.begin(), items.begin() + static_cast<std::ptrdiff_t>(first));
  };
  cut(commits);
  for (Series& one : series) cut(one.values);
  std::erase_if(epoch_starts, [&](std::size_t start) { return start <= first || start >= end; });
  for (std::size_t& start : epoch_starts) start -= first;
}

ResultSet History::results_at(std::size_t commit, const std::string& suite) const {
  ResultSet results;
  for (const Series& one : series) {
    if (one.id.suite != suite || std::isnan(one.values[commit])) continue;
    results.benchmarks.push_back(
        {.id = one.id, .unit = one.unit, .better = one.better, .value = one.values[commit]});
  }
  return results;
}

}  // namespace benchgate
