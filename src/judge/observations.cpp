#include "judge/observations.hpp"

#include <algorithm>
#include <cmath>

#include "model/policy.hpp"
#include "model/units.hpp"
#include "stats/robust.hpp"

namespace benchgate {

std::vector<double> Observed::present() const {
  std::vector<double> kept = values;
  std::erase_if(kept, [](double value) { return std::isnan(value); });
  return kept;
}

Observations::Observations(std::span<const ResultSet> processes) {
  for (const ResultSet& process : processes) add(process);
}

void Observations::add_result(const Result& result) {
  Observed& observed = benchmarks_[result.id];
  if (observed.values.empty()) {
    observed.unit = result.unit;
    observed.better = result.better;
    observed.axes = result.axes;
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
  const auto factor = conversion_factor(result.unit, observed.unit);
  if (!factor) return;
  const auto samples = result.samples.empty() ? std::span(&result.value, 1) : std::span(result.samples);
  if (!has_failed) observed.status = Status::ok;
  observed.values.resize(processes_, std::nan(""));
  observed.values.push_back(*factor * stats::process_summary(samples));
  for (const double sample : samples) observed.repetitions.push_back(*factor * sample);
  observed.reported = *factor * result.value;
  observed.deviation = samples.size() > 1 ? stats::typical_deviation(samples) : result.deviation;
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

std::vector<Pairing> pair_up(const Sides<Observations>& sides, std::span<const Rename> renames) {
  const auto& previous = sides.previous.benchmarks();
  std::map<BenchmarkId, Pairing> by_id;
  for (const auto& [id, observed] : sides.current.benchmarks())
    by_id.emplace_hint(by_id.end(), id, Pairing{id, "", {nullptr, &observed}});

  for (const auto& [id, observed] : previous) {
    if (const auto same = by_id.find(id); same != by_id.end()) {
      same->second.observed.previous = &observed;
      continue;
    }
    BenchmarkId target = id;
    for (const Rename& rename : renames) {
      const auto name = by_id.contains(target) ? std::nullopt : renamed(rename, id.name);
      if (!name) continue;
      const auto found = by_id.find({id.suite, *name, id.metric});
      if (found == by_id.end() || found->second.observed.previous != nullptr) continue;
      if (!previous.contains(found->first)) target = found->first;
    }
    // A main metric goes by "time" or "value" as its unit says, so a change of unit may change that too.
    if (!by_id.contains(target) && (id.metric == "time" || id.metric == "value")) {
      const BenchmarkId other{id.suite, id.name, id.metric == "time" ? "value" : "time"};
      if (by_id.contains(other) && !previous.contains(other)) target = other;
    }
    Pairing& pairing = by_id[target];
    pairing.id = target;
    pairing.observed.previous = &observed;
    if (target.name != id.name) pairing.previous_name = id.name;
  }

  std::vector<Pairing> pairings;
  pairings.reserve(by_id.size());
  for (auto& [id, pairing] : by_id) pairings.push_back(std::move(pairing));
  return pairings;
}

}  // namespace benchgate
