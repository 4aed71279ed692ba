#include "adapters/formats/identity.hpp"
#include "adapters/formats/readers.hpp"

namespace benchgate {
namespace {

ResultSet read_pytest(JsonView document, const ReadOptions& /*options*/) {
  ResultSet results;
  for (const JsonView entry : benchmark_entries(document["benchmarks"])) {
    const JsonView stats = entry["stats"];
    const double mean = stats["mean"].number().value_or(0);
    // Older versions give no rate.
    const auto rate = stats["ops"].exists() || mean <= 0 ? stats["ops"].number() : 1 / mean;
    Result& result = results.benchmarks.emplace_back(measured(entry["fullname"].text(), rate, "iter/sec"));
    if (mean <= 0) continue;
    for (const std::string figure : {"mean", "median", "min"}) {
      if (const auto seconds = stats[figure].number()) result.counters[figure + "_time"] = 1e9 * *seconds;
    }
    if (stats["rounds"].number() > 1)
      result.deviation = result.value * stats["stddev"].number().value_or(0) / mean;
  }
  number_namesakes(results.benchmarks);
  return results;
}

}  // namespace

ResultFormat pytest_format() {
  const auto fits = [](JsonView root) { return root["benchmarks"].at(0)["stats"].is_object(); };
  return {.json = {{fits, read_pytest}}};
}

}  // namespace benchgate
