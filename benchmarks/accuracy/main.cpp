// Prints the accuracy table of docs/internals/statistics.md, by feeding noise to the real judging code.

#include <algorithm>

#include <fmt/core.h>

#include "core/system/program_main.hpp"
#include "experiment.hpp"
#include "verdict/judge/conclusion.hpp"

namespace benchgate::accuracy {
namespace {

constexpr int self_comparisons = 1000;
constexpr int slowed_comparisons = 100;
constexpr std::size_t slowed_benchmarks = 4;
constexpr int doubled_comparisons = 300;

/// One row of the table.
struct Setting {
  std::string evidence;
  Noise noise;
  Method method = paired;
  RoundPlan plan;

  Report compare(Experiment& experiment) const {
    Report report{.rows = method(experiment, plan)};
    conclude(report, plan.policy);
    return report;
  }
};

double share_found(const Setting& setting, double slowdown) {
  std::ptrdiff_t found = 0;
  for (int seed = 0; seed < slowed_comparisons; ++seed) {
    Experiment experiment(setting.noise, self_comparisons + seed, slowdown, slowed_benchmarks);
    found += std::ranges::count_if(setting.compare(experiment).rows, [&](const Row& row) {
      return row.verdict == Verdict::regressed && experiment.is_slowed(row.id);
    });
  }
  return double(found) / (slowed_comparisons * slowed_benchmarks);
}

/// Only one row is slowed, so no other can fail the report in its place.
double share_passing_when_doubled(const Setting& setting) {
  double passed = 0;
  for (int seed = 0; seed < doubled_comparisons; ++seed) {
    Experiment experiment(setting.noise, 2 * self_comparisons + seed, 2, 1);
    passed += exit_code(setting.compare(experiment)) == 0 ? 1 : 0;
  }
  return passed / doubled_comparisons;
}

void print_row(const Setting& setting) {
  double alarms = 0;
  double failures = 0;
  double undecided = 0;
  double incomplete = 0;
  double passes = 0;
  for (int seed = 0; seed < self_comparisons; ++seed) {
    Experiment experiment(setting.noise, seed, 1, 0);
    const Report report = setting.compare(experiment);
    const Summary summary = summarise(report);
    alarms += summary[Verdict::regressed] + summary[Verdict::improved] > 0 ? 1 : 0;
    failures += exit_code(report) != 0 ? 1 : 0;
    incomplete += report.verdict == ReportVerdict::incomplete ? 1 : 0;
    undecided += double(summary[Verdict::inconclusive]) / double(report.rows.size());
    passes += experiment.passes();
  }
  const auto percent = [](double count) { return 100 * count / self_comparisons; };
  std::string line = fmt::format("| {} | {} | {:.1f}% | {:.1f}% |", setting.evidence, setting.noise.name,
                                 percent(alarms), percent(failures));
  for (const double slowdown : {1.03, 1.05, 1.10, 1.30})
    line += fmt::format(" {:.0f}% |", 100 * share_found(setting, slowdown));
  print_result(fmt::format("{} {:.1f}% | {:.0f}% | {:.0f}% | {:.0f} |\n", line,
                           100 * share_passing_when_doubled(setting), percent(undecided), percent(incomplete),
                           passes / self_comparisons));
}

std::vector<Setting> settings() {
  const Noise h100 = recorded_noise("H100", BENCHGATE_RECORDING);
  std::vector<Noise> noises = simulated_noises();
  noises.insert(noises.begin(), {h100, {"H100, as rates", h100.start, Metric("items/s")}});
  std::vector<Setting> all;
  all.reserve(2 * noises.size());
  for (const Noise& noise : noises) all.push_back({"paired", noise});
  all.push_back({"surveyed, other work", h100, surveyed_other_work});
  for (const Noise& noise : noises) {
    if (noise.metric.is_time()) all.push_back({"surveyed, same work", noise, surveyed_same_work});
  }
  all.push_back({"paired, `fail_at` 25%", h100, paired, {.policy = {.rules = {{.fail_at = 0.25}}}}});
  const auto add_budget = [&](int seconds, const Noise& noise) {
    all.push_back(
        {fmt::format("paired, {} s", seconds), noise, paired, {.suite = {.budget = Seconds(seconds)}}});
  };
  add_budget(15, h100);
  for (const Noise& noise : noises) add_budget(8, noise);
  add_budget(4, h100);
  all.insert(all.end(), {{"processes, 10 a side", h100, ten_processes},
                         {"history, 30 commits", h100, history},
                         {"sweep", h100, sweep},
                         {"spread", h100, spread},
                         {"threshold", h100, bare_numbers}});
  return all;
}

int print_table() {
  print_result(
      "| Evidence | Noise | False alarms | Failed | +3% | +5% | +10% | +30% | ×2 passed | Undecided | "
      "Incomplete | Passes |\n"
      "|-|-|-:|-:|-:|-:|-:|-:|-:|-:|-:|-:|\n");
  for (const Setting& setting : settings()) print_row(setting);
  return 0;
}

}  // namespace
}  // namespace benchgate::accuracy

int main() {
  return benchgate::run_main("accuracy-table", benchgate::accuracy::print_table);
}
