#include "verdict/judge/observations.hpp"

#include <algorithm>
#include <cmath>

#include "core/util/units.hpp"
#include "verdict/stats/robust.hpp"

namespace benchgate {

std::vector<double> Observed::present() const {
  std::vector<double> kept = values;
  std::erase_if(kept, [](double value) { return std::isnan(value); });
  return kept;
}

bool Observed::varies() const {
  return std::ranges::adjacent_find(repetitions, std::not_equal_to{}) != repetitions.end();
}

Observations::Observations(std::span<const ResultSet> processes) {
  for (const ResultSet& process : processes) add(process);
}

void Observations::add_result(const Result& result) {
  Observed& observed = benchmarks_[result.id];
  if (observed.values.empty()) {
    observed.metric = result.metric;
    observed.axes = result.axes;
    observed.aliases = result.aliases;
    observed.is_detail = result.is_detail;
  }
  const bool has_failed = observed.status == Status::failed;
  if (result.status != Status::ok) {
    if (result.status == Status::failed) {
      observed.status = Status::failed;
      ++observed.failures;
    }
    if (!has_failed) observed.message = result.message;
    return;
  }
  const auto factor = conversion_factor(result.metric.unit(), observed.metric.unit());
  if (!factor) return;
  const auto samples = result.samples.empty() ? std::span(&result.value, 1) : std::span(result.samples);
  if (!has_failed) observed.status = Status::ok;
  if (result.outputs) observed.outputs = result.outputs;
  // A process's own words, so they are bounded.
  constexpr std::size_t most_clocks = 2;
  for (std::size_t clock = 0; clock < std::min(most_clocks, result.own_clocks.size()); ++clock) {
    if (clock == observed.own_clocks.size()) observed.own_clocks.emplace_back();
    observed.own_clocks[clock].resize(processes_, std::nan(""));
    observed.own_clocks[clock].push_back(result.own_clocks[clock] > 0 ? result.own_clocks[clock]
                                                                      : std::nan(""));
  }
  observed.launch_bound_votes += result.is_launch_bound ? 1 : -1;
  observed.last_digit = finer_digit(observed.last_digit, *factor * result.last_digit);
  observed.values.resize(processes_, std::nan(""));
  observed.values.push_back(*factor * stats::process_summary(samples));
  observed.means.resize(processes_, std::nan(""));
  observed.means.push_back(
      *factor * result.mean.value_or(stats::mean_by_cost(samples, observed.metric.better == Better::higher)));
  for (const double sample : samples) observed.repetitions.push_back(*factor * sample);
  observed.reported = *factor * result.value;
  observed.deviation = samples.size() > 1 ? stats::typical_deviation(samples) : result.deviation;
  observed.states_deviation = samples.size() == 1 && result.deviation;
  if (observed.deviation) *observed.deviation *= *factor;
}

void Observations::add(const ResultSet& process) {
  for (const Result& result : process.benchmarks) add_result(result);
  ++processes_;
}

void Observations::add_if_unknown(const Result& result) {
  if (!benchmarks_.contains(result.id)) add_result(result);
}

void Observations::mark_crashed(const BenchmarkId& id, const std::string& message) {
  benchmarks_[id].has_crashed = true;
  benchmarks_[id].status = Status::failed;
  benchmarks_[id].message = message;
}

}  // namespace benchgate
