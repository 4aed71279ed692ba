#include "api/blame.hpp"

#include <algorithm>

#include "reporting/store/commits.hpp"
#include "reporting/store/regressions.hpp"

namespace benchgate::api {

Blame::Blame(const Call& call) : call_(call) {
  constexpr std::size_t most_records = 500;
  for (const Regression& record : store::list_regressions(
           call.database, call.repository.id, {.testbed = call.scope().testbed, .most = most_records})) {
    for (const RegressedRow& one : record.rows) {
      if (one.row.definition_changed) redefined_.emplace(one.row.id, record.range.current);
    }
    if (record.culprit.empty() || !store::is_on_mainline(call.database, call.repository.id, record.culprit))
      continue;
    const Commit culprit = store::find_commit(call.database, call.repository.id, record.culprit).value();
    for (const RegressedRow& one : record.rows) {
      const Row& row = one.row;
      if (row.value.previous && row.value.current)
        findings_[row.id].push_back(
            {culprit, record.range.previous, record.run, {*row.value.previous, *row.value.current}});
    }
  }
}

std::vector<Blame::Finding> Blame::within(const BenchmarkId& id, const Sides<std::string>& range) const {
  if (!findings_.contains(id)) return {};
  const auto first = store::find_commit(call_.database, call_.repository.id, range.previous);
  const auto last = store::find_commit(call_.database, call_.repository.id, range.current);
  if (!first || !last || last->depth <= first->depth + 1) return {};
  std::vector<Finding> found = findings_.at(id);
  std::erase_if(found, [&](const Finding& one) {
    return one.culprit.depth <= first->depth || one.culprit.depth > last->depth;
  });
  std::ranges::sort(found, {}, [](const Finding& one) { return one.culprit.depth; });
  return found;
}

std::vector<std::string> Blame::culprits(const store::Benchmark& benchmark,
                                         const store::Measurement& commit) const {
  if (!findings_.contains(benchmark.id)) return {};
  // The commit's run may be another suite's, so the benchmark's own last value says where the range began.
  const auto earlier = store::load_points(call_.database, call_.scope(), benchmark.row,
                                          {.most = 1, .before = commit.position});
  std::vector<std::string> commits;
  for (const Finding& one :
       within(benchmark.id,
              {earlier.empty() ? commit.previous : earlier.back().measurement.commit, commit.commit}))
    commits.push_back(one.culprit.id);
  return commits;
}

std::vector<Change> Blame::narrowed(std::span<const Change> changes) const {
  std::vector<Change> all;
  for (const Change& change : changes) {
    const bool can_be_narrowed = change.verdict == Verdict::regressed && change.kind != ChangeKind::creep;
    std::vector<Finding> found = can_be_narrowed ? within(change.id, change.commit) : std::vector<Finding>{};
    if (found.empty()) all.push_back(change);
    std::ranges::reverse(found);
    for (const Finding& one : found) {
      Change& part = all.emplace_back(change);
      part.kind = ChangeKind::run;
      part.commit = {one.parent, one.culprit.id};
      part.level = one.level;
      part.confirmed = true;
      part.seen_at = change.commit.current;
      part.run = one.run;
    }
  }
  for (Change& change : all)
    change.definition_changed = redefined_.contains({change.id, change.commit.current});
  return all;
}

}  // namespace benchgate::api
