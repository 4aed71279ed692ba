#include <algorithm>

#include "adapters/formats/identity.hpp"
#include "adapters/formats/metrics.hpp"
#include "adapters/formats/readers.hpp"
#include "core/util/text.hpp"

namespace benchgate {
namespace {

Result read_measure(std::string_view benchmark, const std::string& measure, JsonView figures) {
  const std::string slug = lower_case(measure);
  const std::string unit = slug == "latency"      ? "ns"
                           : slug == "throughput" ? "ops/s"
                           : slug == "build-time" ? "s"
                                                  : counter_unit(measure);
  Result result = measured(std::string(benchmark), figures["value"].number(), unit);
  if (slug != "latency") {
    result.id.metric = measure;
    result.metric.better = counter_metric(measure).better;
  }
  const auto lower = figures["lower_value"].number();
  const auto upper = figures["upper_value"].number();
  if (lower && upper && *upper > *lower) result.deviation = (*upper - *lower) / 2;
  return result;
}

ResultSet read_bencher(JsonView document, const ReadOptions& /*options*/) {
  ResultSet results;
  for (const auto& [benchmark, measures] : document.members()) {
    // Latency is the main metric. Without it, no measure outranks another, so each is a row.
    Results own;
    std::optional<Result> latency;
    for (const auto& [measure, figures] : measures.members()) {
      Result result = read_measure(benchmark, std::string(measure), figures);
      (result.id.metric == "time" ? latency.emplace() : own.emplace_back()) = std::move(result);
    }
    if (latency) {
      for (const Result& other : own) latency->counters[other.id.metric] = other.value;
      own = {*latency};
    }
    results.benchmarks.insert(results.benchmarks.end(), own.begin(), own.end());
    check_benchmark_count(results.benchmarks.size());
  }
  refuse_namesakes(results.benchmarks, "give each benchmark its own name");
  return results;
}

bool looks_like_bencher(JsonView root) {
  const auto benchmarks = root.members();
  return !benchmarks.empty() && std::ranges::all_of(benchmarks, [](const auto& benchmark) {
    const auto measures = benchmark.second.members();
    return !measures.empty() && measures.front().second["value"].exists();
  });
}

}  // namespace

ResultFormat bencher_format() {
  return {.json = {{.fits = looks_like_bencher, .read = read_bencher, .is_loose = true}}};
}

}  // namespace benchgate
