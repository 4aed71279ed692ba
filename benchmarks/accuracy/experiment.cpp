#include "experiment.hpp"

#include <cmath>

#include "verdict/judge/unpaired.hpp"
#include "verdict/rounds/scheduler.hpp"
#include "verdict/stats/robust.hpp"

namespace benchgate::accuracy {
namespace {

/// About what the kernel suite takes on an H100, so that a round of 58 benchmarks takes 3.1 s.
constexpr Seconds start_up(0.4);
constexpr Seconds each_benchmark(0.02);

std::vector<Row> processes(Experiment& experiment, const Policy& policy, int count) {
  Sides<Observations> sides;
  for (const Side side : both_sides) {
    for (int i = 0; i < count; ++i) sides[side].add(experiment.run(side));
  }
  return judge_unpaired(sides, {}, policy);
}

std::vector<Row> rounds(Experiment& experiment, const RoundPlan& plan, Works works) {
  Scheduler scheduler(plan, {.can_narrow = true, .seed = experiment.seed(), .works = std::move(works)});
  while (const auto& request = scheduler.next_round()) {
    RoundOutcome outcome;
    for (const Side side : request->order) {
      SideOutcome& own = outcome.sides[side];
      own.results = experiment.run(side, request->selection);
      own.duration = start_up + double(own.results.benchmarks.size()) * each_benchmark;
      outcome.duration += own.duration;
    }
    outcome.elapsed = outcome.duration;
    scheduler.record(std::move(outcome));
  }
  return scheduler.conclude().rows;
}

}  // namespace

Experiment::Experiment(const Noise& noise, std::uint64_t seed, double slowdown, std::size_t slowed_benchmarks)
    : random_(seed),
      machine_(noise.start(random_)),
      metric_(noise.metric),
      benchmarks_(machine_().size()),
      slowdown_(slowdown) {
  while (slowed_.size() < slowed_benchmarks) slowed_.insert(std::to_string(random_() % benchmarks_));
}

ResultSet Experiment::run(Side side, const Selection& only) {
  ResultSet results;
  Process process = machine_();
  for (std::size_t benchmark = 0; benchmark < process.size(); ++benchmark) {
    Result result{.id = {.name = std::to_string(benchmark)},
                  .metric = metric_,
                  .samples = std::move(process[benchmark])};
    if (only && !only->contains(result.id.name)) continue;
    for (double& value : result.samples) {
      if (side == Side::current && is_slowed(result.id)) value *= slowdown_;
      if (metric_.kind() == MetricKind::rate) value = 1e9 / value;
      if (metric_.kind() == MetricKind::count) value = std::round(value);
    }
    result.value = stats::median(result.samples);
    results.benchmarks.push_back(std::move(result));
  }
  passes_ += double(results.benchmarks.size()) / double(process.size());
  return results;
}

Works Experiment::works(bool shows_slowdowns) {
  constexpr int touched = 4;
  Works works;
  for (std::size_t i = 0; i < benchmarks_; ++i) works[std::to_string(i)] = Work::same;
  for (int i = 0; i < touched; ++i) works[std::to_string(random_() % benchmarks_)] = Work::different;
  for (const std::string& name : slowed_) works[name] = shows_slowdowns ? Work::different : Work::same;
  return works;
}

std::vector<Row> paired(Experiment& experiment, const RoundPlan& plan) {
  return rounds(experiment, plan, {});
}

std::vector<Row> surveyed_other_work(Experiment& experiment, const RoundPlan& plan) {
  return rounds(experiment, plan, experiment.works(true));
}

std::vector<Row> surveyed_same_work(Experiment& experiment, const RoundPlan& plan) {
  return rounds(experiment, plan, experiment.works(false));
}

std::vector<Row> ten_processes(Experiment& experiment, const RoundPlan& plan) {
  return processes(experiment, plan.policy, 10);
}

std::vector<Row> sweep(Experiment& experiment, const RoundPlan& plan) {
  return processes(experiment, plan.policy, 1);
}

/// Too few benchmarks to be a sweep: each half of the suite is judged as a suite of its own.
std::vector<Row> spread(Experiment& experiment, const RoundPlan& plan) {
  Sides<Observations> sides;
  for (const Side side : both_sides) {
    ResultSet results = experiment.run(side);
    for (std::size_t i = 0; i < results.benchmarks.size(); i += 2) results.benchmarks[i].id.suite = "other";
    sides[side].add(results);
  }
  return judge_unpaired(sides, {}, plan.policy);
}

std::vector<Row> bare_numbers(Experiment& experiment, const RoundPlan& plan) {
  Sides<Observations> sides;
  for (const Side side : both_sides) {
    ResultSet results = experiment.run(side);
    for (Result& result : results.benchmarks) result.samples.clear();
    sides[side].add(results);
  }
  return judge_unpaired(sides, {}, plan.policy);
}

std::vector<Row> history(Experiment& experiment, const RoundPlan& plan) {
  constexpr std::size_t commits = 30;
  History past{.commits = std::vector<std::string>(commits)};
  for (std::size_t commit = 0; commit < commits; ++commit) {
    const ResultSet results = experiment.run(Side::previous);
    past.series.resize(results.benchmarks.size());
    for (std::size_t i = 0; i < past.series.size(); ++i) {
      past.series[i].id = results.benchmarks[i].id;
      past.series[i].values.push_back(results.benchmarks[i].value);
    }
  }
  Sides<Observations> sides;
  sides.previous.add(past.results_at(commits - 1, ""));
  sides.current.add(experiment.run(Side::current));
  return judge_unpaired(sides, past, plan.policy);
}

}  // namespace benchgate::accuracy
