#include "verdict/rounds/round_cost.hpp"

#include <algorithm>
#include <utility>

#include "verdict/stats/sequential_test.hpp"

namespace benchgate {

void RoundCost::add(const Selection& selection, const RoundOutcome& outcome) {
  std::map<std::string, Seconds> round_costs;
  std::set<std::string> names;
  std::string first;
  for (const Side side : both_sides) {
    // A benchmark has a result for each metric, but runs once.
    std::set<std::string> seen;
    for (const Result& result : outcome.sides[side].results.benchmarks) {
      if (!seen.insert(result.id.name).second || !result.cost) continue;
      if (round_costs.empty()) first = result.id.name;
      round_costs[result.id.name] += Seconds(*result.cost);
    }
    names.merge(seen);
  }
  benchmarks_ = std::max(benchmarks_, names.size());
  asked_for_ = selection ? std::max<std::size_t>(1, selection->size()) : benchmarks_;
  if (!round_costs.empty()) take_out_start_up(first, round_costs);
  overhead_ = duration_ = outcome.duration;
  for (const auto& [name, cost] : round_costs) overhead_ -= costs_[name] = cost;
  overhead_ = std::max(overhead_, Seconds(0));
}

void RoundCost::take_out_start_up(const std::string& first, std::map<std::string, Seconds>& round_costs) {
  if (costs_.empty()) pays_for_start_up_ = first;
  if (costs_.contains(first) && first != pays_for_start_up_) {
    // It has run in another place before, so what it costs beyond that is the start-up.
    const Seconds start_up = std::max(round_costs[first] - costs_[first], Seconds(0));
    round_costs[first] -= start_up;
    if (!pays_for_start_up_.empty()) {
      Seconds& charged = costs_[std::exchange(pays_for_start_up_, {})];
      charged = std::max(charged - start_up, Seconds(0));
    }
  }
}

Seconds RoundCost::known_cost(const std::set<std::string>& names) const {
  Seconds total{0};
  for (const auto& [name, cost] : costs_) total += names.contains(name) ? cost : Seconds(0);
  return total;
}

Seconds RoundCost::of(const Selection& selection) const {
  if (costs_.empty()) {
    // Starting up takes as long for a few benchmarks as for all.
    constexpr double least_part = 0.25;
    return duration_ *
           std::max(least_part, double(selection ? selection->size() : benchmarks_) / double(asked_for_));
  }
  Seconds total = overhead_;
  for (const auto& [name, cost] : costs_)
    total += !selection || selection->contains(name) ? cost : Seconds(0);
  return total;
}

std::set<std::string> RoundCost::too_slow_for(Seconds budget) const {
  std::vector<std::pair<Seconds, std::string>> by_cost;
  by_cost.reserve(costs_.size());
  for (const auto& [name, cost] : costs_) by_cost.emplace_back(cost, name);
  std::ranges::sort(by_cost, std::greater{});
  // Unless it costs far more than the others, and is no trifle beside the start-up, setting a benchmark aside
  // would hardly buy them a round.
  constexpr double far_more = 4;
  std::set<std::string> slow;
  Seconds round = of(std::nullopt);
  for (const auto& [cost, name] : by_cost) {
    // The lower quartile, since half of a small suite may be slow.
    const Seconds ordinary = by_cost[by_cost.size() * 3 / 4].first;
    if (round * stats::fewest_for_a_change <= budget ||
        cost <= std::max(far_more * ordinary, overhead_ / far_more))
      break;
    slow.insert(name);
    round -= cost;
  }
  return slow;
}

}  // namespace benchgate
