#include "reporting/store/series.hpp"

#include <algorithm>
#include <cmath>

namespace benchgate::store {
namespace {

std::vector<Change> verdicts_of_runs(const Benchmark& benchmark, std::span<const Cell> cells,
                                     std::span<const Measurement> commits) {
  std::vector<Change> changes;
  for (std::size_t i = 0; i < cells.size(); ++i) {
    const auto& [index, value, outcome, sampling] = cells[i];
    if (!outcome.verdict || !is_change(*outcome.verdict)) continue;
    // A change to or from zero has no ratio.
    if (!outcome.ratio && i == 0) continue;
    // The commit's run may be another suite's, so the benchmark's own last value says more about where it
    // began.
    const std::size_t earlier = i > 0 ? cells[i - 1].index : index;
    changes.push_back(
        {.id = benchmark.id,
         .verdict = *outcome.verdict,
         .kind = ChangeKind::run,
         .commit = {i > 0 ? commits[earlier].commit : commits[index].previous, commits[index].commit},
         .position = {earlier, index},
         .metric = benchmark.metric,
         .level = {outcome.ratio ? value / *outcome.ratio : cells[i - 1].value, value}});
  }
  return changes;
}

}  // namespace

std::vector<Measurement> latest_measurements(const Database& database, const HistoryScope& scope,
                                             std::size_t most) {
  auto commits = list_measurements(database, scope, {most});
  std::ranges::reverse(commits);
  return commits;
}

History history_along(std::span<const Measurement> commits) {
  History history;
  for (const Measurement& commit : commits) history.add_commit(commit.commit, commit.testbed);
  return history;
}

void visit_series(const Database& database, const HistoryScope& scope, std::span<const Measurement> commits,
                  std::span<const Benchmark> benchmarks, std::size_t most_values,
                  const SeriesVisitor& visit) {
  History history = history_along(commits);
  Series& series = history.series.emplace_back();
  const auto visit_one = [&](const Benchmark& benchmark, std::span<const Cell> cells) {
    series = {benchmark.id, benchmark.metric, std::vector(commits.size(), std::nan("")),
              std::vector<Sampling>(commits.size())};
    for (const Cell& cell : cells) {
      series.values[cell.index] = cell.value;
      series.samplings[cell.index] = cell.sampling;
    }
    visit(history, verdicts_of_runs(benchmark, cells, commits));
  };
  visit_cells(database, scope, commits, benchmarks, visit_one, most_values);
}

}  // namespace benchgate::store
