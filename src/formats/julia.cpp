#include <fmt/core.h>

#include "formats/readers.hpp"
#include "model/error.hpp"
#include "model/limits.hpp"
#include "model/text.hpp"
#include "stats/robust.hpp"

namespace benchgate {
namespace {

/// BenchmarkTools writes each value as a pair of its type and its fields.
void add_julia_value(JsonView pair, const std::string& name, const std::string& scope, Results& results) {
  const std::string type = pair.at(0).text();
  const JsonView fields = pair.at(1);
  if (name.size() > limits::name_bytes)
    throw InputError(fmt::format("a name is longer than the limit of {} bytes", limits::name_bytes));
  if (type == "BenchmarkGroup") {
    for (const auto& [key, child] : fields["data"].members()) {
      add_julia_value(child, (name.empty() ? "" : name + '/') + std::string(key), scope, results);
    }
    return;
  }
  if (type != "Trial" && type != "TrialEstimate") {
    throw InputError((name.empty() ? "its top level" : printable(name)) +
                     " is not a trial or an estimate; save median(results) or the results themselves");
  }
  std::vector<double> times = fields["times"].numbers();
  Result result = measured(name.empty() ? "benchmark" : name,
                           times.empty() ? fields["time"].number() : stats::median(times), "ns");
  result.samples = std::move(times);
  result.scope = scope;
  for (const char* counter : {"memory", "allocs", "gctime"}) {
    if (const auto value = fields[counter].number()) result.counters[counter] = *value;
  }
  results.push_back(std::move(result));
}

}  // namespace

ResultSet read_julia(JsonView document, const ReadOptions& /*options*/) {
  ResultSet results;
  std::size_t position = 0;
  for (const JsonView saved : document.at(1).items())
    add_julia_value(saved, "", std::to_string(++position), results.benchmarks);
  return results;
}

}  // namespace benchgate
