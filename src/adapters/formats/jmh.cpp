#include "adapters/formats/identity.hpp"
#include "adapters/formats/readers.hpp"
#include "verdict/stats/robust.hpp"

namespace benchgate {
namespace {

ResultSet read_jmh(JsonView document, const ReadOptions& /*options*/) {
  ResultSet results;
  for (const JsonView entry : benchmark_entries(document)) {
    const JsonView primary = entry["primaryMetric"];
    const std::string parameters = entry["params"].is_object() ? " ( " + entry["params"].dump() + " )" : "";
    Result& result = results.benchmarks.emplace_back(measured(
        entry["benchmark"].text() + parameters, primary["score"].number(), primary["scoreUnit"].text()));
    result.scope = entry["mode"].text() +
                   (entry["threads"].number() > 1 ? ", " + entry["threads"].dump() + " threads" : "");
    std::vector<double> iterations;
    for (const JsonView fork : primary["rawData"].items()) {
      for (const double score : fork.numbers()) iterations.push_back(score);
    }
    if (iterations.size() > 1) result.deviation = stats::standard_deviation(iterations);
    for (const auto& [name, secondary] : entry["secondaryMetrics"].members()) {
      if (const auto score = secondary["score"].number()) result.counters[std::string(name)] = *score;
    }
  }
  number_namesakes(results.benchmarks);
  return results;
}

}  // namespace

ResultFormat jmh_format() {
  const auto fits = [](JsonView root) { return root.at(0)["primaryMetric"].exists(); };
  return {.json = {{fits, read_jmh}}};
}

}  // namespace benchgate
