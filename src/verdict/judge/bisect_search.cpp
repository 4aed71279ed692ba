#include "verdict/judge/bisect_search.hpp"

#include <algorithm>
#include <cmath>

#include "core/model/policy.hpp"

namespace benchgate {
namespace {

/// On a scale on which more is worse.
double worsening(double ratio, Better better) {
  return better == Better::lower ? std::log(ratio) : -std::log(ratio);
}

bool has_broken(const Row& row) {
  return row.status.previous == Status::ok && row.status.current == Status::failed;
}

/// A benchmark that hangs at the bad end may be merely very slow before it. A small change is another matter.
Speed speed_of_failing(const Row& row) {
  const bool is_far_slower = row.verdict == Verdict::regressed && row.ratio &&
                             worsening(*row.ratio, row.metric.better) > std::log1p(large_slowdown);
  if (has_broken(row) || is_far_slower) return Speed::slow;
  return row.unresolved ? Speed::undecided : Speed::fast;
}

Speed speed_of(const Row& row, const Suspect& suspect) {
  if (!suspect.ratio) return speed_of_failing(row);
  if (row.verdict == Verdict::regressed) return Speed::slow;
  if (!row.is_undecided()) return Speed::fast;
  if (!row.interval) return Speed::undecided;
  // Too noisy for the threshold, but perhaps not to tell which end it is nearer to.
  const double halfway = worsening(*suspect.ratio, row.metric.better) / 2;
  const double one = worsening(row.interval->low, row.metric.better);
  const double other = worsening(row.interval->high, row.metric.better);
  if (std::max(one, other) < halfway) return Speed::fast;
  return std::min(one, other) > halfway ? Speed::slow : Speed::undecided;
}

}  // namespace

Sides<std::size_t> narrowest_bounds(const Speeds& speeds) {
  Sides<std::size_t> bounds;
  for (; speeds[bounds.current] != Speed::slow; ++bounds.current) {
    if (speeds[bounds.current] == Speed::fast) bounds.previous = bounds.current;
  }
  return bounds;
}

std::optional<std::size_t> next_probe(const Speeds& speeds) {
  const auto [fast, slow] = narrowest_bounds(speeds);
  std::vector<std::size_t> untried;
  std::size_t undecided = 0;
  std::size_t run = 0;
  std::size_t longest_run = 0;
  std::size_t middle_of_longest = 0;
  for (std::size_t i = fast + 1; i < slow; ++i) {
    if (speeds[i] == Speed::undecided) ++undecided;
    if (!speeds[i]) untried.push_back(i);
    run = speeds[i] ? 0 : run + 1;
    if (run > longest_run) std::tie(longest_run, middle_of_longest) = std::pair(run, i - run / 2);
  }
  // On a machine this noisy, the other commits would be undecided too.
  constexpr std::size_t most_undecided = 3;
  if (untried.empty() || undecided >= most_undecided) return std::nullopt;
  // One broken commit is stepped over. Two suggest a broken stretch, which a jump leaves sooner.
  const std::size_t passed_over = slow - fast - 1 - untried.size();
  return passed_over < 2 ? untried[(untried.size() - 1) / 2] : middle_of_longest;
}

std::vector<Suspect> suspects_in(const Report& report) {
  std::vector<Suspect> suspects;
  for (const Row& row : report.rows) {
    if (row.verdict == Verdict::regressed && row.ratio)
      suspects.push_back({row.id, row.previous_name, row.ratio});
    if (has_broken(row)) suspects.push_back({row.id, row.previous_name, std::nullopt});
  }
  return suspects;
}

Probe judge_probe(const Report& report, std::span<const Suspect> suspects) {
  std::set<Speed> speeds;
  Probe probe;
  double worst = -std::numeric_limits<double>::infinity();
  for (const Suspect& suspect : suspects) {
    const auto row = std::ranges::find_if(report.rows, [&](const Row& one) {
      const BenchmarkId former{suspect.id.suite, suspect.previous_name, suspect.id.metric};
      const bool ran = one.status.previous == Status::ok && one.status.current == Status::ok;
      return (ran || (!suspect.ratio && has_broken(one))) && (one.id == suspect.id || one.id == former);
    });
    speeds.insert(row == report.rows.end() ? Speed::skipped : speed_of(*row, suspect));
    if (row != report.rows.end() && has_broken(*row))
      probe.note = report.problems.empty() ? row->note : report.problems.front().message;
    if (row == report.rows.end() || !row->ratio || worsening(*row->ratio, row->metric.better) < worst)
      continue;
    worst = worsening(*row->ratio, row->metric.better);
    probe.ratio = row->ratio;
  }
  // One slow benchmark makes a commit slow, but it takes all of them to clear it.
  probe.speed = speeds.contains(Speed::slow) ? Speed::slow : *speeds.rbegin();
  if (probe.speed == Speed::undecided) probe.note = "too noisy to tell";
  if (probe.speed == Speed::skipped)
    probe.note = report.problems.empty() ? "a benchmark is missing" : report.problems.front().message;
  return probe;
}

}  // namespace benchgate
