#include "adapters/formats/normalise.hpp"

#include <algorithm>
#include <cmath>
#include <unordered_map>

#include <fmt/core.h>

#include "adapters/formats/identity.hpp"
#include "adapters/formats/metrics.hpp"
#include "adapters/formats/steady_names.hpp"
#include "core/util/error.hpp"
#include "core/util/limits.hpp"
#include "core/util/text.hpp"
#include "verdict/stats/robust.hpp"

namespace benchgate {
namespace {

void check_result(Result& result, std::size_t position) {
  if (trim(result.id.name).empty()) throw InputError(fmt::format("benchmark {} has no name", position));
  const auto is_unusable = [](double value) { return !std::isfinite(value); };
  if (is_unusable(result.value) || std::ranges::any_of(result.samples, is_unusable)) {
    throw InputError(printable(result.id.name) + " has a value that is too large");
  }
  if (result.deviation && is_unusable(*result.deviation)) result.deviation.reset();
  std::erase_if(result.counters, [&](const auto& counter) { return is_unusable(counter.second); });
}

/// Parts of a name such as "size=1024" or "threads:2".
Axes axes_in(const std::string& name) {
  Axes axes;
  const auto parts = split(name, '/');
  for (std::size_t i = 1; i < parts.size(); ++i) {
    const auto sign = parts[i].find_first_of("=:");
    if (sign == 0 || sign == std::string::npos || parts[i].substr(sign).starts_with("::")) continue;
    const std::string axis = parts[i].substr(0, sign);
    const bool is_setting =
        axis == "iterations" || axis == "repeats" || axis == "min_time" || axis == "min_warmup_time";
    if (!is_setting && std::ranges::find(axes, axis, &Axes::value_type::first) == axes.end())
      axes.emplace_back(axis, parts[i].substr(sign + 1));
  }
  return axes;
}

struct IdHash {
  std::size_t operator()(const BenchmarkId* id) const {
    const std::hash<std::string> hash;
    return hash(id->name) + 31 * (hash(id->metric) + 31 * hash(id->suite));
  }
};

struct IdsEqual {
  bool operator()(const BenchmarkId* a, const BenchmarkId* b) const { return *a == *b; }
};

Result merge(const std::vector<Result*>& repeats) {
  if (repeats.size() == 1) return std::move(*repeats.front());
  std::vector<double> samples;
  std::map<std::string, std::vector<double>> counters;
  Result* merged = nullptr;
  for (Result* repeat : repeats) {
    if (repeat->status == Status::failed) return std::move(*repeat);
    if (repeat->status == Status::skipped) continue;
    if (merged == nullptr) merged = repeat;
    if (repeat->metric.unit() != merged->metric.unit()) {
      throw InputError(printable(fmt::format("{} appears twice, in {} and in {}; give each its own name",
                                             merged->id.name, merged->metric.unit(), repeat->metric.unit())));
    }
    merged->last_digit = finer_digit(merged->last_digit, repeat->last_digit);
    if (repeat->samples.empty()) samples.push_back(repeat->value);
    samples.insert(samples.end(), repeat->samples.begin(), repeat->samples.end());
    for (const auto& [name, value] : repeat->counters) counters[name].push_back(value);
  }
  if (merged == nullptr) return std::move(*repeats.front());
  merged->value = stats::median(samples);
  merged->samples = std::move(samples);
  for (const auto& [name, values] : counters) merged->counters[name] = stats::median(values);
  return std::move(*merged);
}

}  // namespace

Results normalise_results(Results found, const ReadOptions& options) {
  make_names_steady(found, options.checkout_paths);
  for (std::size_t i = 0; i < found.size(); ++i) {
    normalise_unit(found[i]);
    check_result(found[i], i + 1);
    if (found[i].axes.empty()) found[i].axes = axes_in(found[i].id.name);
  }
  add_scopes(found);
  if (!options.metrics.empty()) found = rows_for_metrics(found, options.metrics);

  std::unordered_map<const BenchmarkId*, std::size_t, IdHash, IdsEqual> places(found.size());
  std::vector<std::vector<Result*>> groups;
  for (Result& result : found) {
    const auto [place, is_first] = places.try_emplace(&result.id, groups.size());
    if (is_first) groups.emplace_back();
    groups[place->second].push_back(&result);
  }
  if (groups.empty()) throw InputError("it holds no benchmarks");
  check_benchmark_count(groups.size());
  // A group's first row never lies before its place, so the results can be compacted where they are.
  for (std::size_t i = 0; i < groups.size(); ++i) found[i] = merge(groups[i]);
  found.resize(groups.size());
  return found;
}

}  // namespace benchgate
