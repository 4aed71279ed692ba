#pragma once

#include "samples.hpp"

namespace benchgate::test {

struct SimulatedBenchmark {
  std::string name;
  /// Current ÷ previous.
  double ratio = 1;
  /// Between processes.
  double noise = 0.002;
  /// Seconds in each process.
  double cost = 0.01;
};

/// Plays a suite's programs to the real scheduler, with no process and no clock.
struct SimulatedSuite {
  std::vector<SimulatedBenchmark> benchmarks;
  RoundPlan plan;
  Setup setup{.can_narrow = true};
  bool tells_costs = false;
  /// May spoil a round before the scheduler gets it. Rounds are counted from 0.
  std::function<void(std::size_t, const RoundRequest&, RoundOutcome&)> mishap;

  // What happened:
  std::vector<RoundRequest> requests;
  std::vector<std::string> progress;
  Seconds elapsed{0};

  SuiteOutcome run() {
    Random random(setup.seed);
    Scheduler scheduler(plan, setup);
    while (const auto request = scheduler.next_round()) {
      if (requests.size() > 5000) throw std::logic_error("the scheduler never stops");
      RoundOutcome outcome = play(*request, random);
      if (mishap) mishap(requests.size(), *request, outcome);
      requests.push_back(*request);
      progress.push_back(scheduler.progress());
      elapsed += outcome.elapsed;
      scheduler.record(std::move(outcome));
    }
    return scheduler.conclude();
  }

  RoundOutcome play(const RoundRequest& request, Random& random) const {
    RoundOutcome outcome;
    for (const Side side : request.order) {
      for (const auto& [name, ratio, noise, cost] : benchmarks) {
        if (!setup.has_program[side] || (request.selection && !request.selection->contains(name))) continue;
        Result one =
            result(name, 12'345 * (side == Side::current ? ratio : 1) * std::exp(normal(random, noise)));
        if (tells_costs) one.cost = cost;
        outcome.sides[side].results.benchmarks.push_back(std::move(one));
        outcome.duration += Seconds(cost);
      }
    }
    outcome.elapsed = outcome.duration;
    return outcome;
  }

  /// How many rounds asked for this benchmark.
  std::ptrdiff_t rounds_of(const std::string& name) const {
    return std::ranges::count_if(requests, [&](const RoundRequest& request) {
      return !request.selection || request.selection->contains(name);
    });
  }
};

}  // namespace benchgate::test
