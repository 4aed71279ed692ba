#include <deque>

#include <gmock/gmock.h>

#include "verdict/judge/bisect_search.hpp"

namespace benchgate::test {
namespace {

using testing::ElementsAre;
using testing::UnorderedElementsAre;

/// A benchmark's time at each commit. It is 0 where the commit does not build.
using Times = std::function<double(int)>;

Row row_between(const std::string& name, double before, double after) {
  return {.id = {.name = name},
          .verdict = after > 1.02 * before ? Verdict::regressed : Verdict::unchanged,
          .status = {Status::ok, Status::ok},
          .value = {before, after},
          .ratio = after / before,
          .threshold = 0.02};
}

class Searches {
 public:
  Searches(int last, std::map<std::string, Times> benchmarks) : benchmarks_(std::move(benchmarks)) {
    for (int i = 0; i <= last; ++i) line_.push_back({std::to_string(i), {std::to_string(i - 1)}});
    start({"0", line_.back().id}, {});
    for (; !pending_.empty(); pending_.pop_front()) {
      const BisectStep step = pending_.front();
      const BisectProgress progress = take_step(step, compare(step.ends, step.state.rows), line_);
      pending_.insert(pending_.end(), progress.steps.begin(), progress.steps.end());
      for (const auto& range : progress.further_ranges) start(range, step.state.rows);
      for (const auto& [ending, state] : progress.results) {
        endings.push_back(ending);
        for (const Row& row : state.rows)
          found.push_back(row.id.name + ' ' + state.range.previous + '-' + state.range.current);
      }
    }
  }

  std::vector<std::string> found;
  std::vector<BisectEnding> endings;
  std::set<std::string> built;

 private:
  std::vector<Row> compare(const Sides<std::string>& ends, const std::vector<Row>& sought) {
    built.insert({ends.previous, ends.current});
    std::vector<Row> rows;
    for (const auto& [name, time] : benchmarks_) {
      const Row row = row_between(name, time(std::stoi(ends.previous)), time(std::stoi(ends.current)));
      const bool is_wanted = sought.empty() || std::ranges::count(sought, row.id, &Row::id) > 0;
      if (is_wanted && row.value.previous != 0 && row.value.current != 0) rows.push_back(row);
    }
    return rows;
  }

  void start(const Sides<std::string>& range, const std::vector<Row>& sought) {
    std::vector<Row> rows = compare(range, sought);
    std::erase_if(rows, std::not_fn(got_worse));
    if (!rows.empty()) pending_.push_back(next_step({rows, range, range}, line_));
  }

  std::map<std::string, Times> benchmarks_;
  std::vector<Commit> line_;
  std::deque<BisectStep> pending_;
};

/// Each commit multiplies the time by its factor, and those from `broken.previous` to `broken.current` fail.
Times steps(const std::map<int, double>& factors, Sides<int> broken = {-1, -1}) {
  return [=](int commit) {
    double time = commit >= broken.previous && commit <= broken.current ? 0 : 100;
    for (const auto& [place, factor] : factors) time *= commit >= place ? factor : 1;
    return time;
  };
}

TEST(BisectSearch, StepsOverABrokenMidpointWhereverTheCulpritIs) {
  for (int culprit = 1; culprit <= 32; ++culprit) {
    const Searches search(32, {{"a", steps({{culprit, 1.05}}, {16, 16})}});
    const bool is_hidden = culprit == 16 || culprit == 17;
    EXPECT_THAT(search.found,
                ElementsAre(is_hidden ? "a 15-17"
                                      : "a " + std::to_string(culprit - 1) + '-' + std::to_string(culprit)));
    EXPECT_THAT(search.endings, ElementsAre(is_hidden ? BisectEnding::range : BisectEnding::culprit));
    EXPECT_LE(search.built.size(), 9) << culprit;
  }
}

TEST(BisectSearch, LeavesABrokenStretchOrGivesUpInIt) {
  const Searches beside(1000, {{"a", steps({{900, 1.1}}, {400, 599})}});
  EXPECT_THAT(beside.found, ElementsAre("a 899-900"));
  EXPECT_LE(beside.built.size(), 17);
  const Searches within(1000, {{"a", steps({{900, 1.1}}, {1, 999})}});
  EXPECT_THAT(within.found, ElementsAre("a 0-1000"));
  EXPECT_THAT(within.endings, ElementsAre(BisectEnding::range));
  EXPECT_EQ(within.built.size(), 10);
}

TEST(BisectSearch, FindsEveryCulpritOfEveryBenchmark) {
  for (int first = 1; first < 20; ++first) {
    for (int second = first + 1; second <= 20; ++second) {
      const auto at = [](int commit) { return std::to_string(commit - 1) + '-' + std::to_string(commit); };
      const Searches search(20, {{"early", steps({{first, 1.2}})},
                                 {"growing", steps({{first, 1.2}, {second, 1.5}})},
                                 {"shrinking", steps({{first, 1.5}, {second, 1.1}})}});
      EXPECT_THAT(search.found,
                  UnorderedElementsAre("early " + at(first), "growing " + at(first), "growing " + at(second),
                                       "shrinking " + at(first), "shrinking " + at(second)));
    }
  }
}

TEST(BisectSearch, GivesACreepItsWholeRange) {
  const Searches search(12, {{"a", [](int commit) { return 100 + commit; }}});
  EXPECT_THAT(search.found, ElementsAre("a 0-12"));
  EXPECT_THAT(search.endings, ElementsAre(BisectEnding::creep));
}

TEST(BisectSearch, BlamesNoCommitForWhatFreshRoundsDoNotShow) {
  int measurements = 0;
  const Searches search(8,
                        {{"a", [&](int commit) { return commit == 8 && ++measurements == 1 ? 120 : 100; }}});
  EXPECT_THAT(search.endings, ElementsAre(BisectEnding::not_reproduced));
}

TEST(BisectSearch, ANoisyCommitGoesToTheEndThatItsIntervalAllows) {
  const auto speed = [](Interval interval, Better better, double at_bad_end) {
    const Row row{
        .metric = Metric("", better), .status = {Status::ok, Status::ok}, .ratio = 1, .interval = interval};
    return judge_probe({.rows = {row}}, {Row{.ratio = at_bad_end}}).speed;
  };
  EXPECT_EQ(speed({0.95, 1.05}, Better::lower, 1.5), Speed::fast);
  EXPECT_EQ(speed({0.95, 1.05}, Better::higher, 0.5), Speed::fast);
  EXPECT_EQ(speed({0.95, 1.05}, Better::lower, 1.05), Speed::undecided);
  EXPECT_EQ(judge_probe({}, std::vector<Row>(1)).speed, Speed::skipped);
}

}  // namespace
}  // namespace benchgate::test
