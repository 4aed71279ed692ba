#include "formats/readers.hpp"

namespace benchgate {

ResultSet read_pytest(JsonView document, const ReadOptions& /*options*/) {
  ResultSet results;
  for (const JsonView entry : document["benchmarks"].items()) {
    const JsonView stats = entry["stats"];
    Result& result = results.benchmarks.emplace_back(
        measured(entry["fullname"].text(), stats["ops"].number(), "iter/sec"));
    const double mean = stats["mean"].number().value_or(0);
    if (mean <= 0) continue;
    result.counters["mean_time"] = 1e9 * mean;
    if (stats["rounds"].number() > 1)
      result.deviation = result.value * stats["stddev"].number().value_or(0) / mean;
  }
  return results;
}

}  // namespace benchgate
