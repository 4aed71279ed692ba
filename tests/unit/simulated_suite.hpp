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
  /// It brings down the process of this side.
  std::optional<Side> crashes_on;
  /// Current ÷ previous when it runs with no other benchmark, if that differs.
  std::optional<double> ratio_alone;
  /// Current ÷ previous in a longer window, if that differs.
  std::optional<double> ratio_in_window;
  bool is_on_gpu = false;
};

/// Plays a suite's programs to the real scheduler, with no process and no clock.
struct SimulatedSuite {
  std::vector<SimulatedBenchmark> benchmarks;
  RoundPlan plan;
  Setup setup{.can_narrow = true};
  bool tells_costs = false;
  /// The chance that a process crashes, whatever it runs.
  double crash_rate = 0;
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
      if (!setup.has_program[side] || request.only.value_or(side) != side) continue;
      outcome.sides[side] = process(side, request.selection, random, request.window);
      outcome.duration += outcome.sides[side].duration;
    }
    outcome.elapsed = outcome.duration;
    return outcome;
  }

  SideOutcome process(Side side, const Selection& selection, Random& random,
                      const std::optional<Window>& window = {}) const {
    SideOutcome outcome;
    bool has_crashed = crash_rate > 0 && std::bernoulli_distribution(crash_rate)(random);
    for (const SimulatedBenchmark& benchmark : benchmarks) {
      if (selection && !selection->contains(benchmark.name)) continue;
      const double ratio = window ? benchmark.ratio_in_window.value_or(benchmark.ratio)
                           : selection && selection->size() == 1
                               ? benchmark.ratio_alone.value_or(benchmark.ratio)
                               : benchmark.ratio;
      Result one = result(benchmark.name, 12'345 * (side == Side::current ? ratio : 1) *
                                              std::exp(normal(random, benchmark.noise)));
      one.needs_no_window = benchmark.is_on_gpu;
      if (tells_costs) one.cost = benchmark.cost;
      outcome.results.benchmarks.push_back(std::move(one));
      outcome.duration += window ? window->length : Seconds(benchmark.cost);
      has_crashed = has_crashed || benchmark.crashes_on == side;
    }
    if (!has_crashed) return outcome;
    outcome.results = {};
    outcome.failure = {"the program crashed"};
    for (const SimulatedBenchmark& benchmark : benchmarks) outcome.selectable.insert(benchmark.name);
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
