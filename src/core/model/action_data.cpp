#include "core/model/action_data.hpp"

#include <cmath>
#include <map>

#include "core/model/recording.hpp"
#include "core/util/units.hpp"

namespace benchgate {
namespace {

void set_value(Series& series, const Result& result, std::size_t commit) {
  if (series.metric.unit() != result.metric.unit()) {
    // The newest unit wins; values that cannot be converted to it drop out.
    const double factor =
        conversion_factor(series.metric.unit(), result.metric.unit()).value_or(std::nan(""));
    for (double& value : series.values) value *= factor;
  }
  series.metric = result.metric;
  if (series.values.size() <= commit) series.values.resize(commit + 1, std::nan(""));
  series.values[commit] = result.value;
}

}  // namespace

std::string action_set_name(const std::string& suite, const std::string& testbed) {
  return testbed.empty() || testbed == default_testbed ? suite : suite + " (" + testbed + ')';
}

std::string ActionSet::testbed() const {
  const std::string stated = entries.empty() ? "" : entries.back().results.testbed.name;
  return name.ends_with(" (" + stated + ')') ? stated : "";
}

std::string ActionSet::suite() const {
  return name.substr(0, name.size() - action_set_name("", testbed()).size());
}

History history_of(const ActionSet& set, bool keeps_units_apart) {
  History history;
  std::map<std::string, std::size_t> commit_places;
  std::map<std::pair<BenchmarkId, std::string>, std::size_t> series_places;
  for (const ActionEntry& entry : set.entries) {
    const auto [commit, is_new] = commit_places.try_emplace(entry.commit.id, history.commits.size());
    if (is_new) {
      history.add_commit(entry.commit.id, entry.results.testbed);
    }
    for (const Result& result : entry.results.benchmarks) {
      const auto [series, is_first] = series_places.try_emplace(
          {result.id, keeps_units_apart ? result.metric.unit() : ""}, history.series.size());
      if (is_first) history.series.push_back({result.id, result.metric});
      set_value(history.series[series->second], result, commit->second);
    }
  }
  for (Series& series : history.series) series.values.resize(history.commits.size(), std::nan(""));
  return history;
}

}  // namespace benchgate
