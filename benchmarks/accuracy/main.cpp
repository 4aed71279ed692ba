// Prints the accuracy table of docs/statistics.md, by feeding noise to the code that judges real results.

#include <algorithm>
#include <set>

#include <fmt/core.h>

#include "core/system/program_main.hpp"
#include "noise.hpp"
#include "verdict/judge/conclusion.hpp"
#include "verdict/judge/unpaired.hpp"
#include "verdict/rounds/scheduler.hpp"
#include "verdict/stats/robust.hpp"

namespace benchgate::accuracy {
namespace {

constexpr int self_comparisons = 1000;
constexpr int slowed_comparisons = 100;
constexpr std::size_t slowed_benchmarks = 4;

/// An unchanged program, and a copy in which a few benchmarks are slower.
class Experiment {
 public:
  Experiment(const Noise& noise, std::uint64_t seed, double slowdown)
      : random_(seed), machine_(noise.start(random_)), slowdown_(slowdown) {
    const std::size_t benchmarks = machine_().size();
    while (slowed_.size() < slowed_benchmarks) slowed_.insert(std::to_string(random_() % benchmarks));
  }

  /// With `only`, just those benchmarks.
  ResultSet run(Side side, const Selection& only = std::nullopt) {
    ResultSet results;
    Process process = machine_();
    for (std::size_t benchmark = 0; benchmark < process.size(); ++benchmark) {
      Result result{.id = {.name = std::to_string(benchmark)}, .samples = std::move(process[benchmark])};
      if (only && !only->contains(result.id.name)) continue;
      for (double& time : result.samples)
        time *= side == Side::current && is_slowed(result.id) ? slowdown_ : 1;
      result.value = stats::median(result.samples);
      results.benchmarks.push_back(std::move(result));
    }
    passes_ += double(results.benchmarks.size()) / double(process.size());
    return results;
  }

  std::uint64_t seed() { return random_(); }
  bool is_slowed(const BenchmarkId& id) const { return slowed_.contains(id.name); }
  double passes() const { return passes_; }

 private:
  std::mt19937_64 random_;
  Machine machine_;
  double slowdown_;
  std::set<std::string> slowed_;
  double passes_ = 0;
};

using Method = std::vector<Row> (*)(Experiment&);

std::vector<Row> paired(Experiment& experiment) {
  Scheduler scheduler({}, {.can_narrow = true, .seed = experiment.seed()});
  while (const auto& request = scheduler.next_round()) {
    RoundOutcome outcome;
    for (const Side side : request->order)
      outcome.sides[side].results = experiment.run(side, request->selection);
    scheduler.record(std::move(outcome));
  }
  return scheduler.conclude().rows;
}

template <int Count>
std::vector<Row> processes(Experiment& experiment) {
  Sides<Observations> sides;
  for (const Side side : both_sides) {
    for (int i = 0; i < Count; ++i) sides[side].add(experiment.run(side));
  }
  return judge_unpaired(sides, {}, {});
}

/// Too few benchmarks to be a sweep: each half of the suite is judged as a suite of its own.
std::vector<Row> spread(Experiment& experiment) {
  Sides<Observations> sides;
  for (const Side side : both_sides) {
    ResultSet results = experiment.run(side);
    for (std::size_t i = 0; i < results.benchmarks.size(); i += 2) results.benchmarks[i].id.suite = "other";
    sides[side].add(results);
  }
  return judge_unpaired(sides, {}, {});
}

std::vector<Row> bare_numbers(Experiment& experiment) {
  Sides<Observations> sides;
  for (const Side side : both_sides) {
    ResultSet results = experiment.run(side);
    for (Result& result : results.benchmarks) result.samples.clear();
    sides[side].add(results);
  }
  return judge_unpaired(sides, {}, {});
}

std::vector<Row> history(Experiment& experiment) {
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
  return judge_unpaired(sides, past, {});
}

double share_found(const Noise& noise, Method method, double slowdown) {
  std::ptrdiff_t found = 0;
  for (int seed = 0; seed < slowed_comparisons; ++seed) {
    Experiment experiment(noise, self_comparisons + seed, slowdown);
    found += std::ranges::count_if(method(experiment), [&](const Row& row) {
      return row.verdict == Verdict::regressed && experiment.is_slowed(row.id);
    });
  }
  return double(found) / (slowed_comparisons * slowed_benchmarks);
}

void print_row(const char* evidence, const Noise& noise, Method method) {
  double alarms = 0;
  double undecided = 0;
  double incomplete = 0;
  double passes = 0;
  for (int seed = 0; seed < self_comparisons; ++seed) {
    Experiment experiment(noise, seed, 1);
    Report report{.rows = method(experiment)};
    conclude(report, {});
    incomplete += report.verdict == ReportVerdict::incomplete ? 1 : 0;
    const Summary summary = summarise(report);
    alarms += summary[Verdict::regressed] + summary[Verdict::improved] > 0 ? 1 : 0;
    undecided += double(summary[Verdict::inconclusive]) / double(report.rows.size());
    passes += experiment.passes();
  }
  std::string line =
      fmt::format("| {} | {} | {:.1f}% |", evidence, noise.name, 100 * alarms / self_comparisons);
  for (const double slowdown : {1.03, 1.05, 1.10, 1.30})
    line += fmt::format(" {:.0f}% |", 100 * share_found(noise, method, slowdown));
  print_result(fmt::format("{} {:.0f}% | {:.0f}% | {:.0f} |\n", line, 100 * undecided / self_comparisons,
                           100 * incomplete / self_comparisons, passes / self_comparisons));
}

int print_table() {
  print_result(
      "| Evidence | Noise | False alarms | +3% | +5% | +10% | +30% | Undecided | Incomplete | Passes "
      "|\n|-|-|-:|-:|-:|-:|-:|-:|-:|-:|\n");
  const Noise h100 = recorded_noise("H100", BENCHGATE_RECORDING);
  print_row("paired", h100, paired);
  for (const Noise& noise : simulated_noises()) print_row("paired", noise, paired);
  print_row("processes, 10 a side", h100, processes<10>);
  print_row("history, 30 commits", h100, history);
  print_row("sweep", h100, processes<1>);
  print_row("spread", h100, spread);
  print_row("threshold", h100, bare_numbers);
  return 0;
}

}  // namespace
}  // namespace benchgate::accuracy

int main() {
  return benchgate::run_main("accuracy-table", benchgate::accuracy::print_table);
}
